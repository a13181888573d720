#include "kernels/gpu/recorder.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/params/formats.h"
#include "kernels/gpu/pacing.h"

namespace rainbench::gpu {
namespace {

constexpr std::uint32_t sets_per_pool = 64;
constexpr std::uint32_t most_bindings = 8;
constexpr VkPipelineStageFlags compute_stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkAccessFlags shader_access = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;

void check_arguments(const Device& device, const Pipeline& pipeline, std::span<const Binding> bindings,
                     std::size_t push_bytes) {
  if (push_bytes != pipeline.shader().push_bytes) {
    throw Error(fmt::format("shader {} takes {} bytes of push constants, not {}", pipeline.name(),
                            pipeline.shader().push_bytes, push_bytes));
  }
  for (const auto& [number, declared] : pipeline.shader().bindings) {
    if (number >= std::min<std::size_t>(bindings.size(), most_bindings) ||
        bindings[number].kind != declared.kind) {
      throw Error(fmt::format("shader {} needs a {} at binding {}", pipeline.name(), to_string(declared.kind),
                              number));
    }
    if (bindings[number].buffer.range > device.limits().storage_buffer_bytes) {
      throw Unsupported(fmt::format("shader {} needs a buffer of {} bytes, and the device allows {}",
                                    pipeline.name(), bindings[number].buffer.range,
                                    device.limits().storage_buffer_bytes));
    }
  }
}

// The format that the pipeline must be compiled for, to write the frames among its bindings.
Format target_of(Device& device, const Pipeline& pipeline, std::span<const Binding> bindings) {
  if (!device.info().writes_without_format) {
    for (const std::uint32_t number : device.interface_of(pipeline.name()).formatless) {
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
    if (target && target != device.compiled_for(bound->format))
      throw Error(fmt::format("the views that {} writes must have the same format", pipeline.name()));
    target = device.compiled_for(bound->format);
  }
  return target.value_or(pipeline.target());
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

std::array<std::uint32_t, 3> groups_for(const Pipeline& pipeline, Items items) {
  const auto [x, y, z] = pipeline.shader().footprint;
  return {divide_up(items.x, x), divide_up(items.y, y), divide_up(items.z, z)};
}

Recorder::Recorder(Device& device) : Recorder(device, VK_NULL_HANDLE) { add_pool(); }

void Recorder::begin(VkCommandBuffer commands) {
  for (const Handle<VkDescriptorPool>& pool : pools_)
    check(device_->api().vkResetDescriptorPool(device_->handle(), pool.get(), 0), "reset a descriptor pool");
  sets_used_ = 0;
  staging_.clear();
  kept_.clear();
  commands_ = commands;
}

VkDescriptorSet Recorder::describe(const Pipeline& pipeline, std::span<const Binding> bindings) {
  VkDescriptorSet set = allocate_set(pipeline.set_layout());
  std::array<VkDescriptorImageInfo, most_bindings> images{};
  std::array<VkWriteDescriptorSet, most_bindings> writes{};
  std::uint32_t count = 0;
  for (const auto& [number, declared] : pipeline.shader().bindings) {
    const Binding& binding = bindings[number];
    images[count] = {device_->sampler(binding.sampling), binding.image, binding.layout};
    writes[count] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                     .dstSet = set,
                     .dstBinding = number,
                     .descriptorCount = 1,
                     .descriptorType = descriptor_type(declared.kind),
                     .pImageInfo = &images[count],
                     .pBufferInfo = &binding.buffer};
    ++count;
  }
  device_->api().vkUpdateDescriptorSets(device_->handle(), count, writes.data(), 0, nullptr);
  return set;
}

void record_dispatch(Recorder& recorder, const Pipeline& pipeline, VkDescriptorSet set,
                     std::span<const std::byte> push, std::array<std::uint32_t, 3> groups,
                     std::optional<std::array<std::uint32_t, 3>> base) {
  const Api& api = recorder.device().api();
  const auto& handles = recorder.device().handles();
  VkCommandBuffer commands = recorder.commands();
  const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                   .pLabelName = pipeline.name().c_str()};
  if (handles.debug_labels) api.vkCmdBeginDebugUtilsLabelEXT(commands, &label);
  api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle());
  api.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout(), 0, 1, &set, 0,
                              nullptr);
  if (!push.empty()) {
    api.vkCmdPushConstants(commands, pipeline.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           static_cast<std::uint32_t>(push.size()), push.data());
  }
  if (base) {
    const auto [x, y, z] = *base;
    reinterpret_cast<PFN_vkCmdDispatchBase>(handles.load(handles.instance, "vkCmdDispatchBase"))(
        commands, x, y, z, groups[0], groups[1], groups[2]);
  } else {
    api.vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  }
  if (handles.debug_labels) api.vkCmdEndDebugUtilsLabelEXT(commands);
}

void Recorder::launch(const Pipeline& wanted, std::span<const Binding> bindings,
                      std::span<const std::byte> push, Items items) {
  check_arguments(*device_, wanted, bindings, push.size());
  const Format target = target_of(*device_, wanted, bindings);
  const Pipeline& pipeline =
      target == wanted.target() ? wanted : device_->pipeline(wanted.name(), wanted.path(), target);
  VkDescriptorSet set = describe(pipeline, bindings);
  const std::array<std::uint32_t, 3> groups = groups_for(pipeline, items);
  if (std::ranges::max(groups) > device_->limits().groups_per_axis) {
    throw Unsupported(fmt::format("shader {} needs {} groups on an axis, and the device allows {}",
                                  pipeline.name(), std::ranges::max(groups),
                                  device_->limits().groups_per_axis));
  }
  if (pacing_ != nullptr) {
    pacing_->dispatch(pipeline, set, push, groups);
  } else {
    record_dispatch(*this, pipeline, set, push, groups);
  }
  barrier(compute_stage, VK_ACCESS_SHADER_WRITE_BIT, compute_stage, shader_access);
  if (observer_) observer_(pipeline);
}

void Recorder::barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
                       VkAccessFlags used) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
  device_->api().vkCmdPipelineBarrier(commands_, from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Recorder::full_barrier() {
  barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT,
          VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT);
}

void Recorder::add_pool() {
  const Api& api = device_->api();
  constexpr std::uint32_t of_each = sets_per_pool * most_bindings;
  constexpr std::array<VkDescriptorPoolSize, 3> sizes{{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, of_each},
                                                       {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, of_each},
                                                       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, of_each}}};
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = sets_per_pool,
                                        .poolSizeCount = sizes.size(),
                                        .pPoolSizes = sizes.data()};
  pools_.push_back(device_->create<VkDescriptorPool>(
      api.vkCreateDescriptorPool, info, api.vkDestroyDescriptorPool, "create a descriptor pool"));
}

VkDescriptorSet Recorder::allocate_set(VkDescriptorSetLayout layout) {
  const std::size_t pool = sets_used_ / sets_per_pool;
  if (pool == pools_.size()) add_pool();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_[pool].get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(device_->api().vkAllocateDescriptorSets(device_->handle(), &info, &set), "allocate a descriptor set");
  ++sets_used_;
  return set;
}

}  // namespace rainbench::gpu
