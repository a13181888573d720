#include "kernels/gpu/recorder_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/params/formats.h"

namespace rainbench::gpu {
namespace {

constexpr VkPipelineStageFlags compute_stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkAccessFlags shader_access = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;

void check_arguments(const Device& device, const Pipeline& pipeline, std::span<const Binding> bindings,
                     std::size_t push_bytes, bool draws) {
  if (draws != pipeline.shader().draws)
    throw Error(fmt::format("shader {} cannot {}", pipeline.name(), draws ? "draw" : "be dispatched"));
  if (push_bytes != pipeline.shader().push_bytes) {
    throw Error(fmt::format("shader {} takes {} bytes of push constants, not {}", pipeline.name(),
                            pipeline.shader().push_bytes, push_bytes));
  }
  for (const auto& [number, declared] : pipeline.shader().bindings) {
    if (number >= bindings.size() || bindings[number].kind != declared.kind) {
      throw Error(fmt::format("shader {} needs a {} at binding {}", pipeline.name(), to_string(declared.kind),
                              number));
    }
    if (declared.kind == BindingKind::storage_buffer &&
        bindings[number].buffer.range > device.limits().storage_buffer_bytes) {
      throw Unsupported(fmt::format("shader {} needs a buffer of {} bytes, and the device allows {}",
                                    pipeline.name(), bindings[number].buffer.range,
                                    device.limits().storage_buffer_bytes));
    }
  }
}

// The same shader of ours, compiled to write the frames among its bindings.
const Pipeline* fitted(Device& device, const Pipeline& pipeline, std::span<const Binding> bindings) {
  const std::optional<Constants>& constants = pipeline.info().constants;
  if (!constants) return &pipeline;
  if (!device.info().writes_without_format) {
    for (const std::uint32_t number : device.state().interface_of(pipeline.name()).formatless) {
      if (find_format(bindings[number].format) != nullptr) continue;
      throw Error(
          fmt::format("this device cannot write without a format, so the views that {} writes must name one",
                      pipeline.name()));
    }
  }
  std::optional<Format> target;
  for (const auto& [number, declared] : pipeline.shader().bindings) {
    const FormatInfo* bound = find_format(bindings[number].format);
    if (bound == nullptr) continue;
    if (target && target != device.state().compiled_for(bound->format))
      throw Error(fmt::format("the views that {} writes must have the same format", pipeline.name()));
    target = device.state().compiled_for(bound->format);
  }
  if (!target || target == constants->target) return &pipeline;
  return &device.pipeline(pipeline.name(), constants->path, *target);
}

void barrier(const Recorder& recorder, VkPipelineStageFlags from, VkAccessFlags written,
             VkPipelineStageFlags to, VkAccessFlags used) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
  recorder.device().api().vkCmdPipelineBarrier(recorder.commands(), from, to, 0, 1, &memory, 0, nullptr, 0,
                                               nullptr);
}

}  // namespace

Binding storage(const Buffer& buffer) {
  return {.buffer{buffer.handle(), 0, std::max<VkDeviceSize>(buffer.bytes(), sizeof(std::uint32_t))}};
}

Binding storage(ImageView image) {
  const bool srgb = image.format == VK_FORMAT_R8G8B8A8_SRGB;
  if (srgb && image.unorm_view == VK_NULL_HANDLE)
    throw Error("an sRGB output needs its unorm_view, which shaders store through");
  if (image.layout != VK_IMAGE_LAYOUT_GENERAL) throw Error("an output must be in VK_IMAGE_LAYOUT_GENERAL");
  return {.kind = BindingKind::storage_image,
          .image = srgb ? image.unorm_view : image.view,
          .format = image.format};
}

Binding uniform(const Buffer& buffer) {
  return {.kind = BindingKind::uniform_buffer, .buffer{buffer.handle(), 0, VK_WHOLE_SIZE}};
}

Binding sampled(ImageView image, Sampling sampling) {
  constexpr std::array unreadable{VK_IMAGE_LAYOUT_UNDEFINED,
                                  VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                  VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                                  VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
                                  VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                  VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
  if (std::ranges::count(unreadable, image.layout) > 0)
    throw Error("an input must be in a layout that shaders can read");
  return {
      .kind = BindingKind::sampled_image, .image = image.view, .sampling = sampling, .layout = image.layout};
}

Items each_of(const Device& device, const Pipeline& pipeline, std::uint64_t count, std::uint32_t copies) {
  const std::uint64_t per_group = pipeline.shader().footprint[0];
  const std::uint64_t groups = divide_up(count, per_group);
  const std::uint64_t rows =
      std::max<std::uint64_t>(divide_up<std::uint64_t>(groups, device.limits().groups_per_axis), 1);
  return {static_cast<std::uint32_t>(divide_up(groups, rows) * per_group), static_cast<std::uint32_t>(rows),
          copies};
}

Groups groups_for(const Pipeline& pipeline, Items items) {
  const auto [x, y, z] = pipeline.shader().footprint;
  return {divide_up(items.x, x), divide_up(items.y, y), divide_up(items.z, z)};
}

Recorder::Recorder(Device& device, VkCommandBuffer commands) : state_(new State{&device, commands}) {}
Recorder::Recorder(Device& device) : Recorder(device, VK_NULL_HANDLE) { state_->add_pool(); }
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

Device& Recorder::device() const { return *state_->device; }
VkCommandBuffer Recorder::commands() const { return state_->commands; }
void Recorder::hold(std::shared_ptr<const void> resource) { state_->kept.push_back(std::move(resource)); }

void Recorder::begin(VkCommandBuffer commands) {
  for (const Handle<VkDescriptorPool>& pool : state_->pools)
    check(device().api().vkResetDescriptorPool(device().handle(), pool.get(), 0), "reset a descriptor pool");
  state_->sets_used = 0;
  state_->framebuffers.clear();
  state_->staging.clear();
  state_->kept.clear();
  state_->commands = commands;
}

// Labels and binds. `work` then records the groups from a base: all of them, unless they are paced.
template <class Work>
void Recorder::State::launch(const Pipeline& pipeline, std::span<const Binding> bindings,
                             std::span<const std::byte> push, Groups groups, Work work) {
  const Sets sets = describe(pipeline, bindings);
  const auto record = [&](const Pipeline& bound, Groups base, Groups part) {
    const Api& api = device->api();
    const VkPipelineBindPoint point =
        bound.shader().draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                     .pLabelName = bound.name().c_str()};
    if (device->handles().debug_labels) api.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
    api.vkCmdBindPipeline(commands, point, bound.pipeline_.get());
    api.vkCmdBindDescriptorSets(commands, point, bound.layout_.get(), 0,
                                static_cast<std::uint32_t>(bound.set_layouts_.size()), sets.data(), 0,
                                nullptr);
    if (!push.empty()) {
      api.vkCmdPushConstants(commands, bound.layout_.get(), bound.stages(), 0,
                             static_cast<std::uint32_t>(push.size()), push.data());
    }
    work(api, base, part);
    if (device->handles().debug_labels) api.vkCmdEndDebugUtilsLabelEXT(commands);
  };
  if (pacing != nullptr) return pacing->pace(pipeline, groups, record);
  record(pipeline, {}, groups);
}

void Recorder::dispatch(const Pipeline& wanted, std::span<const Binding> bindings,
                        std::span<const std::byte> push, Items items) {
  check_arguments(device(), wanted, bindings, push.size(), false);
  const Pipeline& pipeline = *fitted(device(), wanted, bindings);
  const Groups groups = groups_for(pipeline, items);
  if (std::ranges::max(groups) > device().limits().groups_per_axis) {
    throw Unsupported(fmt::format("shader {} needs {} groups on an axis, and the device allows {}",
                                  pipeline.name(), std::ranges::max(groups),
                                  device().limits().groups_per_axis));
  }
  state_->launch(pipeline, bindings, push, groups, [&](const Api& api, Groups base, Groups part) {
    if (base == Groups{}) return api.vkCmdDispatch(commands(), part[0], part[1], part[2]);
    api.vkCmdDispatchBase(commands(), base[0], base[1], base[2], part[0], part[1], part[2]);
  });
  barrier(*this, compute_stage, VK_ACCESS_SHADER_WRITE_BIT, compute_stage, shader_access);
  if (state_->observer) state_->observer(pipeline);
}

void Recorder::draw(const Pipeline& pipeline, std::span<const Binding> bindings,
                    std::span<const std::byte> push, const ImageView& target) {
  // A dispatch's barrier reaches only dispatches, so a draw has one on either side.
  constexpr VkPipelineStageFlags stages =
      compute_stage | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  constexpr VkAccessFlags uses = writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT;
  check_arguments(device(), pipeline, bindings, push.size(), true);
  if (!device().limits().can_draw(target.size))
    throw Unsupported(
        fmt::format("the device draws at most {} pixels a side", device().limits().framebuffer_side));
  barrier(*this, stages, writes, stages, uses);
  const Groups tiles = groups_for(pipeline, each_pixel(target.size));
  state_->launch(pipeline, bindings, push, tiles, [&](const Api& api, Groups base, Groups part) {
    const auto [width, height] = target.size;
    const Groups tile = pipeline.shader().footprint;
    const std::uint32_t left = base[0] * tile[0], top = base[1] * tile[1];
    const VkRect2D area{
        {static_cast<std::int32_t>(left), static_cast<std::int32_t>(top)},
        {std::min(part[0] * tile[0], width - left), std::min(part[1] * tile[1], height - top)}};
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pipeline.render_pass_.get(),
                                      .framebuffer = state_->framebuffer(pipeline, target),
                                      .renderArea = area};
    const VkViewport whole{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
    api.vkCmdBeginRenderPass(commands(), &begin, VK_SUBPASS_CONTENTS_INLINE);
    api.vkCmdSetViewport(commands(), 0, 1, &whole);
    api.vkCmdSetScissor(commands(), 0, 1, &area);
    api.vkCmdDraw(commands(), 3, 1, 0, 0);
    api.vkCmdEndRenderPass(commands());
  });
  barrier(*this, stages, writes, stages, uses);
  if (state_->observer) state_->observer(pipeline);
}

void Recorder::full_barrier() {
  barrier(*this, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT);
}

}  // namespace rainbench::gpu
