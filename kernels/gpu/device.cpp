#include "kernels/gpu/device_state.h"

#include <fmt/core.h>

#include "kernels/gpu/sampler_info.h"
#include "kernels/gpu/spirv.h"
#include "reference/params/formats.h"

namespace rainbench::gpu {
namespace {

Api load_api(const DeviceHandles& handles) {
  const auto load =
      reinterpret_cast<PFN_vkGetDeviceProcAddr>(handles.load(handles.instance, "vkGetDeviceProcAddr"));
  Api api;
#define RAINBENCH_LOAD(name) api.name = reinterpret_cast<PFN_##name>(load(handles.device, #name));
  RAINBENCH_DEVICE_FUNCTIONS(RAINBENCH_LOAD)
#undef RAINBENCH_LOAD
  if (handles.debug_labels) {
    api.vkCmdBeginDebugUtilsLabelEXT = reinterpret_cast<PFN_vkCmdBeginDebugUtilsLabelEXT>(
        handles.load(handles.instance, "vkCmdBeginDebugUtilsLabelEXT"));
    api.vkCmdEndDebugUtilsLabelEXT = reinterpret_cast<PFN_vkCmdEndDebugUtilsLabelEXT>(
        handles.load(handles.instance, "vkCmdEndDebugUtilsLabelEXT"));
  }
  return api;
}

}  // namespace

VkSamplerCreateInfo sampler_info(Sampling sampling) {
  const bool repeats = sampling == Sampling::repeating || sampling == Sampling::fetched_repeating ||
                       sampling == Sampling::trilinear_repeating;
  const VkFilter filter = filters(sampling) ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode edge =
      repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return {
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = filter,
      .minFilter = filter,
      .mipmapMode = blends_levels(sampling) ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = edge,
      .addressModeV = edge,
      .addressModeW = edge,
      .maxLod = blends_levels(sampling) ? VK_LOD_CLAMP_NONE : 0,
      .unnormalizedCoordinates = sampling == Sampling::clamped ? VK_TRUE : VK_FALSE};
}

Device::Device(const DeviceHandles& handles)
    : state_(new State{handles,
                       {handles.device},
                       load_api(handles),
                       describe_device(handles.load, handles.instance, handles.physical)}) {
  if (!info().unusable.empty())
    throw NoDevice(fmt::format("cannot use {}: {}", info().name, info().unusable));
  reinterpret_cast<PFN_vkGetPhysicalDeviceMemoryProperties>(handles.load(
      handles.instance, "vkGetPhysicalDeviceMemoryProperties"))(handles.physical, &state_->memory);
  for (const Sampling sampling :
       {Sampling::clamped, Sampling::repeating, Sampling::fetched, Sampling::clamped_shares,
        Sampling::fetched_repeating, Sampling::trilinear, Sampling::trilinear_repeating}) {
    state_->samplers[sampling] = create<VkSampler>(api().vkCreateSampler, sampler_info(sampling),
                                                   api().vkDestroySampler, "create a sampler");
  }
}

Device::~Device() = default;

const Api& Device::api() const { return state_->api; }
const DeviceHandles& Device::handles() const { return state_->handles; }
const DeviceInfo& Device::info() const { return state_->info; }
const Owner& Device::owner() const { return state_->owner; }

Spirv Device::State::spirv_of(std::string_view shader) const {
  if (replaces(shader)) return replacements.find(shader)->second;
  const auto tuned = shaped.find(shader);
  return tuned != shaped.end() ? tuned->second : embedded_spirv(shader);
}

void Device::State::reshape(ShaderOverrides next) {
  const auto outdated = [&](const auto& made) {
    return shaped.contains(made.first) || next.contains(made.first);
  };
  std::erase_if(interfaces, outdated);
  for (auto& [kind, by_name] : pipelines) std::erase_if(by_name, outdated);
  shaped = std::move(next);
}

bool Device::State::replaces(std::string_view shader) const {
  const auto given = replacements.find(shader);
  return given != replacements.end() && given->second != embedded_spirv(shader);
}

const ShaderInterface& Device::State::interface_of(std::string_view shader) {
  if (const auto known = interfaces.find(shader); known != interfaces.end()) return known->second;
  return interfaces.emplace(shader, reflect(spirv_of(shader))).first->second;
}

bool Device::offers(VkFormat format, VkFormatFeatureFlags features) const {
  VkFormatProperties offered{};
  reinterpret_cast<PFN_vkGetPhysicalDeviceFormatProperties>(handles().load(
      handles().instance, "vkGetPhysicalDeviceFormatProperties"))(handles().physical, format, &offered);
  return (offered.optimalTilingFeatures & features) == features;
}

void Device::check_storable(Format format) const {
  // Every device can sample and filter them all.
  if (offers(static_cast<VkFormat>(info_of(info_of(format).stored_as).vulkan),
             VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
    return;
  throw Unsupported(
      fmt::format("the device cannot store {}: that format lacks VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT",
                  info_of(format).name));
}

Format Device::State::compiled_for(Format target) const {
  return info.writes_without_format && !info_of(target).specialises_shaders() ? Format::rgba16f : target;
}

const Pipeline& Device::pipeline(std::string_view shader, Path path, Format target) {
  const Constants constants{path, state_->compiled_for(target)};
  auto& pipelines = state_->pipelines[{path, constants.target, limits().few_registers}];
  if (const auto known = pipelines.find(shader); known != pipelines.end()) return known->second;
  check_storable(target);
  Spirv spirv = state_->spirv_of(shader);
  if (!info().writes_without_format) spirv = with_storage_formats(spirv, target);
  return pipelines.try_emplace(std::string(shader), *this, std::string(shader), spirv, constants)
      .first->second;
}

const Pipeline& mesh_pipeline(Device& device, std::string_view fragment, Drawing drawing,
                              Constants constants) {
  if (!device.info().queue_has_graphics) throw Unsupported("the device's queue cannot draw");
  Device::State& state = device.state();
  auto& pipelines = state.pipelines[{constants.path, constants.target, device.limits().few_registers}];
  const std::string key = fmt::format("{} {} {}", fragment, static_cast<int>(drawing.mesh->tested_depth),
                                      static_cast<int>(drawing.mesh->passes_if));
  if (const auto known = pipelines.find(key); known != pipelines.end()) return known->second;
  Shader both{state.interface_of(fragment), std::string(fragment), state.spirv_of(fragment)};
  const ShaderInterface& vertex = state.interface_of(drawing.vertex_name);
  both.bindings.insert(vertex.bindings.begin(), vertex.bindings.end());
  both.push_bytes = std::max(both.push_bytes, vertex.push_bytes);
  drawing.vertex = state.spirv_of(drawing.vertex_name);
  drawing.target = static_cast<VkFormat>(info_of(constants.target).vulkan);
  return pipelines.try_emplace(key, device, PipelineInfo{std::move(both), constants, std::move(drawing)})
      .first->second;
}

}  // namespace rainbench::gpu
