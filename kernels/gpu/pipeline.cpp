#include "kernels/gpu/pipeline.h"

#include <fmt/core.h>

#include <vector>
#include <array>
#include <algorithm>

#include "reference/params/formats.h"
#include "kernels/gpu/guest_pipeline.h"

namespace rainbench::gpu {
namespace {

// A graphics pipeline has an executable for each stage, in the driver's own order.
std::uint32_t fragment_executable(const Device& device, VkPipeline pipeline) {
  const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  const auto query = reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(
      device.handles().load(device.handles().instance, "vkGetPipelineExecutablePropertiesKHR"));
  std::uint32_t count = 0;
  check(query(device.handle(), &whole, &count, nullptr), "count a pipeline's executables");
  std::vector<VkPipelineExecutablePropertiesKHR> list(count,
                                                      {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
  check(query(device.handle(), &whole, &count, list.data()), "list a pipeline's executables");
  const auto found = std::ranges::find_if(
      list, [](const auto& each) { return (each.stages & VK_SHADER_STAGE_FRAGMENT_BIT) != 0; });
  return found == list.end() ? 0 : static_cast<std::uint32_t>(found - list.begin());
}

std::map<std::string, double> query_statistics(const Device& device, VkPipeline pipeline,
                                               std::uint32_t index = 0) {
  const VkPipelineExecutableInfoKHR executable{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                               .pipeline = pipeline,
                                               .executableIndex = index};
  const auto query = device.api().vkGetPipelineExecutableStatisticsKHR;
  std::uint32_t count = 0;
  check(query(device.handle(), &executable, &count, nullptr), "count a pipeline's statistics");
  std::vector<VkPipelineExecutableStatisticKHR> list(count,
                                                     {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  check(query(device.handle(), &executable, &count, list.data()), "read a pipeline's statistics");
  std::map<std::string, double> statistics;
  for (const VkPipelineExecutableStatisticKHR& entry : list) {
    double& value = statistics[entry.name];
    switch (entry.format) {
      case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        value = entry.value.b32;
        break;
      case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        value = static_cast<double>(entry.value.i64);
        break;
      case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        value = static_cast<double>(entry.value.u64);
        break;
      default:
        value = entry.value.f64;
    }
  }
  return statistics;
}

}  // namespace

VkDescriptorType descriptor_type(BindingKind kind) {
  if (kind == BindingKind::storage_buffer) return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  return kind == BindingKind::storage_image ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                            : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

Pipeline::Pipeline(const Device& device, std::string name, const Spirv& spirv, Path path,
                   VkPipelineCreateFlags flags, Format target)
    : name_(std::move(name)), shader_(reflect(spirv)), spirv_(spirv), path_(path), target_(target) {
  const auto [x, y, z] = shader_.group_size;
  if (const std::uint64_t invocations = std::uint64_t{x} * y * z;
      invocations > device.limits().group_invocations) {
    throw Unsupported(fmt::format("shader {} has groups of {} invocations, and the device allows {}", name_,
                                  invocations, device.limits().group_invocations));
  }
  const Api& api = device.api();
  const std::string action = "build shader " + name_;

  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(shader_.bindings.size());
  for (const auto& [number, binding] : shader_.bindings) {
    bindings.push_back({number, descriptor_type(binding.kind), 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  const VkDescriptorSetLayoutCreateInfo set_info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                                 .pBindings = bindings.data()};
  set_layout_ = device.create<VkDescriptorSetLayout>(api.vkCreateDescriptorSetLayout, set_info,
                                                     api.vkDestroyDescriptorSetLayout, action);

  VkDescriptorSetLayout set = set_layout_.get();
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, shader_.push_bytes};
  const VkPipelineLayoutCreateInfo layout_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &set,
                                               .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                               .pPushConstantRanges = &push};
  layout_ = device.create<VkPipelineLayout>(api.vkCreatePipelineLayout, layout_info,
                                            api.vkDestroyPipelineLayout, action);

  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = spirv.size() * sizeof(std::uint32_t),
                                      .pCode = spirv.data()};
  const auto compiled =
      device.create<VkShaderModule>(api.vkCreateShaderModule, code, api.vkDestroyShaderModule, action);
  // The constants of common.glsl, target.glsl and inset.glsl. A shader that lacks one ignores it.
  constexpr std::array<VkSpecializationMapEntry, 5> entries{
      {{102, 0, 4}, {103, 4, 4}, {104, 8, 4}, {105, 12, 4}, {113, 16, 4}}};
  const FormatInfo& format = info_of(target);
  const std::array<std::uint32_t, 5> values{
      is_shortened(path) ? VK_TRUE : VK_FALSE,
      format.specialises_shaders() ? static_cast<std::uint32_t>(format.vulkan) : 0,
      is_inset(path) ? VK_TRUE : VK_FALSE, device.limits().few_registers ? VK_TRUE : VK_FALSE,
      includes(path, Path::in_place) ? VK_TRUE : VK_FALSE};
  const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof(values), values.data()};
  const bool with_statistics = device.handles().pipeline_statistics;
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .flags = with_statistics ? flags | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR : flags,
      .stage{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT,
             .module = compiled.get(),
             .pName = "main",
             .pSpecializationInfo = values != decltype(values){} ? &constants : nullptr},
      .layout = layout_.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(api.vkCreateComputePipelines(device.handle(), device.handles().pipeline_cache, 1, &info, nullptr,
                                     &pipeline),
        action);
  pipeline_ = {device.owner(), pipeline, api.vkDestroyPipeline};
  if (with_statistics) statistics_ = query_statistics(device, pipeline);
}

Pipeline GuestPipeline::adopt(const Device& device, std::string name, Handle<VkPipeline> pipeline,
                              VkShaderStageFlagBits stage) {
  Pipeline adopted;
  adopted.name_ = std::move(name);
  adopted.pipeline_ = std::move(pipeline);
  if (device.handles().pipeline_statistics) {
    adopted.statistics_ = query_statistics(
        device, adopted.handle(),
        stage == VK_SHADER_STAGE_FRAGMENT_BIT ? fragment_executable(device, adopted.handle()) : 0);
  }
  return adopted;
}

}  // namespace rainbench::gpu
