#include "kernels/gpu/recorder_state.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/params/formats.h"

namespace rainbench::gpu {
namespace {

constexpr VkPipelineStageFlags compute_stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkAccessFlags shader_access = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;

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
          .format = image.format,
          .size = image.size};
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
  return {.kind = BindingKind::sampled_image,
          .image = image.view,
          .sampling = sampling,
          .layout = image.layout,
          .size = image.size};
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

void Recorder::State::check_arguments(const Pipeline& pipeline, std::span<const Binding> bindings,
                                      std::size_t push_bytes, bool draws) const {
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
        bindings[number].buffer.range > device->limits().storage_buffer_bytes) {
      throw Unsupported(fmt::format("shader {} needs a buffer of {} bytes, and the device allows {}",
                                    pipeline.name(), bindings[number].buffer.range,
                                    device->limits().storage_buffer_bytes));
    }
  }
}

void Recorder::State::bind(const Pipeline& pipeline, const Sets& sets,
                           std::span<const std::byte> push) const {
  const Api& api = device->api();
  const VkPipelineBindPoint point =
      pipeline.shader().draws ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                   .pLabelName = pipeline.name().c_str()};
  if (device->handles().debug_labels) api.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
  api.vkCmdBindPipeline(commands, point, pipeline.pipeline_.get());
  api.vkCmdBindDescriptorSets(commands, point, pipeline.layout_.get(), 0,
                              static_cast<std::uint32_t>(pipeline.set_layouts_.size()), sets.data(), 0,
                              nullptr);
  if (!push.empty()) {
    api.vkCmdPushConstants(commands, pipeline.layout_.get(), pipeline.stages(), 0,
                           static_cast<std::uint32_t>(push.size()), push.data());
  }
}

void Recorder::State::barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
                              VkAccessFlags used) const {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
  device->api().vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Recorder::dispatch(const Pipeline& wanted, std::span<const Binding> bindings,
                        std::span<const std::byte> push, Items items) {
  state_->check_arguments(wanted, bindings, push.size(), false);
  const Pipeline& pipeline = *fitted(device(), wanted, bindings);
  const Groups groups = groups_for(pipeline, items);
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    if (const std::uint32_t most = device().info().most_groups(axis); groups[axis] > most) {
      throw Unsupported(fmt::format("shader {} needs {} groups on an axis, and the device allows {}",
                                    pipeline.name(), groups[axis], most));
    }
  }
  state_->launch(pipeline, bindings, push, groups, [&](Groups base, Groups part) {
    const Api& api = device().api();
    if (base == Groups{}) return api.vkCmdDispatch(commands(), part[0], part[1], part[2]);
    api.vkCmdDispatchBase(commands(), base[0], base[1], base[2], part[0], part[1], part[2]);
  });
  state_->barrier(compute_stage, VK_ACCESS_SHADER_WRITE_BIT, compute_stage, shader_access);
  if (state_->observer) state_->observer(pipeline);
}

void Recorder::State::dispatch_indirect(const Pipeline& pipeline, std::span<const Binding> bindings,
                                        std::span<const std::byte> push, BufferPlace groups) {
  constexpr VkPipelineStageFlags stages = compute_stage | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
  check_arguments(pipeline, bindings, push.size(), false);
  barrier(compute_stage, VK_ACCESS_SHADER_WRITE_BIT, stages, VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
  launch(pipeline, bindings, push, {1, 1, 1}, [&](Groups, Groups) {
    device->api().vkCmdDispatchIndirect(commands, groups.buffer, groups.offset);
  });
  barrier(stages, VK_ACCESS_SHADER_WRITE_BIT, compute_stage, shader_access);
  if (observer) observer(pipeline);
}

void Recorder::full_barrier() {
  state_->barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
                  VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT);
}

}  // namespace rainbench::gpu
