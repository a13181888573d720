#include "passes/own/run/step_pipeline.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/gpu/guest_pipeline.h"
#include "kernels/headless/fixed_grid.h"
#include "passes/own/spirv/rewrite.h"
#include "reference/params/formats.h"

namespace rainbench::own {
namespace {

using SetBindings = std::map<std::uint32_t, std::vector<VkDescriptorSetLayoutBinding>>;

gpu::Spirv with_bound_formats(const gpu::Device& device, const Program& program, const Step& step,
                              Format frame) {
  std::map<std::uint32_t, StorageType> types;
  for (const BoundResource& bound : step.resources) {
    if (bound.resource.kind != Resource::Kind::storage) continue;
    const Format format = info_of(program.images.at(bound.image).format.value_or(frame)).stored_as;
    device.check_storable(format);
    StorageType& type = types.try_emplace(bound.resource.type, StorageType{format}).first->second;
    if (type.format != format) type.format.reset();
    type.read = type.read || bound.resource.read;
  }
  VkPhysicalDeviceFeatures features{};
  MoreCalls(device.handles()).vkGetPhysicalDeviceFeatures(device.handles().physical, &features);
  for (const auto& [id, type] : types) {
    if (type.format || (device.info().writes_without_format &&
                        (!type.read || features.shaderStorageImageReadWithoutFormat == VK_TRUE)))
      continue;
    throw gpu::Unsupported(
        fmt::format("shader {} declares storage images alike that are bound to different formats, and this "
                    "device needs each declared",
                    step.name));
  }
  const Format target = program.images.at(step.target).format.value_or(frame);
  return with_storage_formats(step.interface.draws ? step.spirv : with_target_format(step.spirv, target),
                              types);
}

void check_limits(const VkPhysicalDeviceLimits& limits, const Step& step, const SetBindings& sets) {
  const auto within = [&](std::uint64_t needed, std::uint32_t most, const char* what) {
    if (needed > most)
      throw gpu::Unsupported(
          fmt::format("shader {} needs {} {}, where the limit is {}", step.name, needed, what, most));
  };
  std::map<VkDescriptorType, std::uint32_t> counts;
  for (const auto& [number, bindings] : sets) {
    within(std::uint64_t{number} + 1, std::min(limits.maxBoundDescriptorSets, 32U), "descriptor sets");
    for (const VkDescriptorSetLayoutBinding& binding : bindings) ++counts[binding.descriptorType];
  }
  const std::uint32_t combined = counts[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
  within(combined + counts[VK_DESCRIPTOR_TYPE_SAMPLER], limits.maxPerStageDescriptorSamplers, "samplers");
  within(combined + counts[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE], limits.maxPerStageDescriptorSampledImages,
         "sampled images");
  within(counts[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE], limits.maxPerStageDescriptorStorageImages,
         "storage images");
  within(counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER], limits.maxPerStageDescriptorUniformBuffers,
         "uniform blocks");
  for (const FilledBlock& block : step.blocks) {
    within(block.bytes, block.slot ? limits.maxUniformBufferRange : limits.maxPushConstantsSize,
           block.slot ? "bytes in a uniform block" : "bytes of push constants");
  }
}

}  // namespace

VkDescriptorType descriptor_type(Resource::Kind kind) {
  constexpr std::array types{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                             VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
  return types.at(static_cast<std::size_t>(kind));
}

const StepPipeline& StepPipeline::of(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                     Format frame) {
  return logical.keep<StepPipeline>(fmt::format("{} {}", step.name, info_of(frame).name), logical.device(),
                                    program, step, frame);
}

StepPipeline::StepPipeline(const gpu::Device& device, const Program& program, const Step& step, Format frame)
    : device_(&device),
      calls_(device.handles()),
      name_(step.name),
      entry_(step.interface.entry),
      stage_(step.interface.draws ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT),
      spirv_(with_bound_formats(device, program, step, frame)) {
  make_layout(step);
  if (step.interface.draws) {
    const Format format = program.images.at(step.target).format.value_or(frame);
    if (!device.offers(gpu::to_vulkan(format), VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT))
      throw gpu::Unsupported(fmt::format("the device cannot draw into {}", info_of(format).name));
    // A tiling GPU pays for a load, so an engine asks for one only where pixels may be left as they were.
    draw_pass_.emplace(
        device, gpu::to_vulkan(format),
        step.interface.discards ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE);
  }
  const VkPipelineCreateFlags flags =
      device.handles().pipeline_statistics ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : 0;
  pipeline_ =
      gpu::GuestPipeline::adopt(device, name_,
                                draw_pass_ ? draw_pass_->pipeline(name_, spirv_, entry_, layout(), flags)
                                           : compute_pipeline(spirv_, flags),
                                stage_);
}

void StepPipeline::make_layout(const Step& step) {
  SetBindings sets;
  std::vector<VkPushConstantRange> push;
  const VkShaderStageFlags stages = stage_;
  for (const BoundResource& bound : step.resources)
    sets[bound.resource.slot.set].push_back(
        {bound.resource.slot.binding, descriptor_type(bound.resource.kind), 1, stages});
  for (const FilledBlock& block : step.blocks) {
    if (block.slot) {
      sets[block.slot->set].push_back({block.slot->binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stages});
    } else {
      push.push_back({stages, 0, block.bytes});
    }
  }
  VkPhysicalDeviceProperties properties{};
  calls_.vkGetPhysicalDeviceProperties(device_->handles().physical, &properties);
  check_limits(properties.limits, step, sets);

  const gpu::Api& api = device_->api();
  const std::uint32_t count = sets.empty() ? 0 : sets.rbegin()->first + 1;
  for (std::uint32_t set = 0; set < count; ++set) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = static_cast<std::uint32_t>(sets[set].size()),
                                               .pBindings = sets[set].data()};
    owned_set_layouts_.push_back(device_->create<VkDescriptorSetLayout>(
        api.vkCreateDescriptorSetLayout, info, api.vkDestroyDescriptorSetLayout, "build shader " + name_));
    set_layouts_.push_back(owned_set_layouts_.back().get());
  }
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = count,
                                        .pSetLayouts = set_layouts_.data(),
                                        .pushConstantRangeCount = static_cast<std::uint32_t>(push.size()),
                                        .pPushConstantRanges = push.data()};
  layout_ = device_->create<VkPipelineLayout>(api.vkCreatePipelineLayout, info, api.vkDestroyPipelineLayout,
                                              "build shader " + name_);
}

gpu::Handle<VkPipeline> StepPipeline::compute_pipeline(const gpu::Spirv& spirv,
                                                       VkPipelineCreateFlags flags) const {
  const gpu::Handle<VkShaderModule> code = shader_module(*device_, name_, spirv);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = stage_,
                                                .module = code.get(),
                                                .pName = entry_.c_str()},
                                         .layout = layout()};
  VkPipeline made = VK_NULL_HANDLE;
  gpu::check(
      device_->api().vkCreateComputePipelines(device_->handle(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
      "build shader " + name_);
  return {device_->owner(), made, device_->api().vkDestroyPipeline};
}

gpu::Handle<VkPipeline> StepPipeline::in_parts(std::array<std::uint32_t, 3> groups) const {
  return compute_pipeline(gpu::with_fixed_grid(name_, spirv_, groups), VK_PIPELINE_CREATE_DISPATCH_BASE);
}

}  // namespace rainbench::own
