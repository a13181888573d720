#include "kernels/gpu/pipeline.h"

#include <fmt/core.h>

#include <vector>
#include <array>
#include <algorithm>

#include "kernels/gpu/enumerate.h"
#include "kernels/gpu/spirv.h"
#include "reference/params/formats.h"

namespace rainbench::gpu {
namespace {

// A graphics pipeline has an executable for each stage, in the driver's own order.
std::uint32_t fragment_executable(const Device& device, VkPipeline pipeline) {
  const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  const auto list =
      enumerate(VkPipelineExecutablePropertiesKHR{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR},
                device.api().vkGetPipelineExecutablePropertiesKHR, device.handle(), &whole);
  const auto found = std::ranges::find_if(
      list, [](const auto& each) { return (each.stages & VK_SHADER_STAGE_FRAGMENT_BIT) != 0; });
  if (list.empty()) throw Error("cannot list a pipeline's executables");
  return found == list.end() ? 0 : static_cast<std::uint32_t>(found - list.begin());
}

std::map<std::string, double> query_statistics(const Device& device, VkPipeline pipeline,
                                               std::uint32_t index) {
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

void check_limits(const Device& device, const Shader& shader) {
  const auto [x, y, z] = shader.group_size;
  if (const std::uint64_t invocations = std::uint64_t{x} * y * z;
      invocations > device.limits().group_invocations) {
    throw Unsupported(fmt::format("shader {} has groups of {} invocations, and the device allows {}",
                                  shader.name, invocations, device.limits().group_invocations));
  }
  const auto within = [&](std::uint64_t needed, std::uint32_t most, const char* what) {
    if (needed > most)
      throw Unsupported(
          fmt::format("shader {} needs {} {}, where the limit is {}", shader.name, needed, what, most));
  };
  const VkPhysicalDeviceLimits& limits = device.info().reported.limits;
  using enum BindingKind;
  std::map<BindingKind, std::uint32_t> counts;
  for (const auto& [place, binding] : shader.bindings) {
    within(binding.slot.set + 1ULL, std::min(limits.maxBoundDescriptorSets, most_descriptor_sets),
           "descriptor sets");
    within(binding.bytes, limits.maxUniformBufferRange, "bytes in a uniform block");
    ++counts[binding.kind];
  }
  within(counts[sampled_image] + counts[sampler], limits.maxPerStageDescriptorSamplers, "samplers");
  within(counts[sampled_image] + counts[texture], limits.maxPerStageDescriptorSampledImages,
         "sampled images");
  within(counts[storage_image], limits.maxPerStageDescriptorStorageImages, "storage images");
  within(counts[storage_buffer], limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
  within(counts[uniform_buffer], limits.maxPerStageDescriptorUniformBuffers, "uniform blocks");
  within(shader.bindings.size(), most_descriptors, "bindings");
  within(shader.push_bytes, limits.maxPushConstantsSize, "bytes of push constants");
}

void check_attributes(const Device& device, const std::string& name, const Mesh& mesh) {
  const std::uint32_t most = std::min(device.info().reported.limits.maxVertexInputAttributes,
                                      device.info().reported.limits.maxVertexInputBindings);
  for (const VkVertexInputAttributeDescription& attribute : mesh.attributes) {
    if (attribute.location >= most)
      throw Unsupported(fmt::format("shader {} has an attribute at location {}, and the device has {}", name,
                                    attribute.location, most));
  }
}

}  // namespace

VkDescriptorType descriptor_type(BindingKind kind) {
  constexpr std::array types{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                             VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                             VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                             VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                             VK_DESCRIPTOR_TYPE_SAMPLER,
                             VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER};
  return types.at(static_cast<std::size_t>(kind));
}

std::map<std::uint32_t, std::uint32_t> constants_of(const Device& device, Constants constants) {
  const auto [path, target] = constants;
  const FormatInfo& format = info_of(target);
  std::map<std::uint32_t, std::uint32_t> values{
      {short_path_id, is_shortened(path)},
      {target_format_id, format.specialises_shaders() ? static_cast<std::uint32_t>(format.vulkan) : 0},
      {inset_id, is_inset(path)},
      {few_registers_id, device.limits().few_registers},
      {in_place_id, includes(path, Path::in_place)},
      {sheltered_id, includes(path, Path::sheltered)},
      {narrow_texels_id, includes(path, Path::narrow_texels)},
      {long_batches_id, includes(path, Path::long_batches)},
      {unshared_id, includes(path, Path::unshared)}};
  if (includes(path, Path::group_of_256 | Path::group_of_512)) {
    const std::uint32_t size = includes(path, Path::group_of_256) ? 256 : 512;
    // The group, the patch's width, the patches and the runs, as common.glsl has them.
    std::uint32_t id = first_shape_id;
    for (const std::uint32_t value : {size, 8U, 1U, 512 / size, 2U, size / 64}) values[id++] = value;
  }
  return values;
}

Pipeline::Pipeline(const Device& device, PipelineInfo info) : info_(std::move(info)) {
  const Api& api = device.api();
  const std::string action = "build shader " + name();
  const bool with_statistics = device.handles().pipeline_statistics;
  if (with_statistics) info_.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  check_limits(device, shader());
  if (info_.drawing.mesh) check_attributes(device, name(), *info_.drawing.mesh);
  make_layout(device);

  std::vector<VkSpecializationMapEntry> entries;
  std::vector<std::uint32_t> values;
  if (info_.constants) {
    for (const auto& [id, value] : constants_of(device, *info_.constants)) {
      entries.push_back({id, static_cast<std::uint32_t>(std::span(values).size_bytes()), sizeof(value)});
      values.push_back(value);
    }
  }
  const VkSpecializationInfo constants{static_cast<std::uint32_t>(entries.size()), entries.data(),
                                       std::span(values).size_bytes(), values.data()};

  std::vector<Handle<VkShaderModule>> modules;
  const auto stage = [&](VkShaderStageFlagBits kind, const Spirv& spirv, const char* entry) {
    const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = std::span(spirv).size_bytes(),
                                        .pCode = spirv.data()};
    modules.push_back(
        device.create<VkShaderModule>(api.vkCreateShaderModule, code, api.vkDestroyShaderModule, action));
    return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = kind,
                                           .module = modules.back().get(),
                                           .pName = entry,
                                           .pSpecializationInfo = values.empty() ? nullptr : &constants};
  };
  const char* entry = shader().entry.c_str();
  VkPipeline made = VK_NULL_HANDLE;
  if (shader().draws) {
    make_render_pass(device);
    const std::array both{
        stage(VK_SHADER_STAGE_VERTEX_BIT, info_.drawing.vertex, info_.drawing.vertex_entry.c_str()),
        stage(VK_SHADER_STAGE_FRAGMENT_BIT, shader().spirv, entry)};
    check(make_graphics(device, both, made), action);
    // A long draw is cut into such tiles or runs of primitives, as a dispatch is into groups.
    info_.shader.footprint = {info_.drawing.mesh ? 64U : 16U, info_.drawing.mesh ? 1U : 16U, 1};
  } else {
    check(make_compute(device, stage(VK_SHADER_STAGE_COMPUTE_BIT, shader().spirv, entry), made), action);
  }
  pipeline_ = {device.owner(), made, api.vkDestroyPipeline};
  if (with_statistics)
    statistics_ = query_statistics(device, made, shader().draws ? fragment_executable(device, made) : 0);
}

void Pipeline::make_layout(const Device& device) {
  const Api& api = device.api();
  const std::string action = "build shader " + name();
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(1);
  for (const auto& [place, binding] : shader().bindings) {
    if (binding.slot.set >= sets.size()) sets.resize(binding.slot.set + 1);
    sets[binding.slot.set].push_back({binding.slot.binding, descriptor_type(binding.kind), 1, stages()});
  }
  std::vector<VkDescriptorSetLayout> layouts;
  for (const auto& bindings : sets) {
    const VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                              .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                              .pBindings = bindings.data()};
    set_layouts_.push_back(device.create<VkDescriptorSetLayout>(api.vkCreateDescriptorSetLayout, set,
                                                                api.vkDestroyDescriptorSetLayout, action));
    layouts.push_back(set_layouts_.back().get());
  }
  const VkPushConstantRange push{stages(), 0, shader().push_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(layouts.size()),
                                        .pSetLayouts = layouts.data(),
                                        .pushConstantRangeCount = push.size > 0 ? 1U : 0U,
                                        .pPushConstantRanges = &push};
  layout_ =
      device.create<VkPipelineLayout>(api.vkCreatePipelineLayout, info, api.vkDestroyPipelineLayout, action);
}

VkResult Pipeline::make_compute(const Device& device, const VkPipelineShaderStageCreateInfo& stage,
                                VkPipeline& made) const {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = info_.flags,
                                         .stage = stage,
                                         .layout = layout_.get()};
  return device.api().vkCreateComputePipelines(device.handle(), device.handles().pipeline_cache, 1, &info,
                                               nullptr, &made);
}

}  // namespace rainbench::gpu
