#include "kernels/gpu/device.h"

#include <algorithm>

#include <fmt/core.h>

#include "kernels/gpu/pipeline.h"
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

VkSamplerCreateInfo sampler_info(Sampling sampling) {
  const bool repeats = sampling == Sampling::repeating || sampling == Sampling::fetched_repeating;
  const VkFilter filter = filters(sampling) ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkSamplerAddressMode edge =
      repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
          .magFilter = filter,
          .minFilter = filter,
          .addressModeU = edge,
          .addressModeV = edge,
          .addressModeW = edge,
          .unnormalizedCoordinates = sampling == Sampling::clamped ? VK_TRUE : VK_FALSE};
}

}  // namespace

Device::Device(const DeviceHandles& handles, ShaderOverrides overrides)
    : handles_(handles),
      owner_{handles.device},
      api_(load_api(handles)),
      info_(describe_device(handles.load, handles.instance, handles.physical)),
      overrides_(std::move(overrides)) {
  if (!info_.unusable.empty()) throw NoDevice(fmt::format("cannot use {}: {}", info_.name, info_.unusable));
  reinterpret_cast<PFN_vkGetPhysicalDeviceMemoryProperties>(
      handles.load(handles.instance, "vkGetPhysicalDeviceMemoryProperties"))(handles.physical, &memory_);
  for (const Sampling sampling : {Sampling::clamped, Sampling::repeating, Sampling::fetched,
                                  Sampling::clamped_shares, Sampling::fetched_repeating}) {
    samplers_[sampling] = create<VkSampler>(api_.vkCreateSampler, sampler_info(sampling),
                                            api_.vkDestroySampler, "create a sampler");
  }
}

Device::~Device() = default;

VkSampler Device::sampler(Sampling sampling) const { return samplers_.at(sampling).get(); }

Spirv Device::spirv_of(std::string_view shader) const {
  if (replaces(shader)) return overrides_.find(shader)->second;
  const auto shaped = shaped_.find(shader);
  return shaped != shaped_.end() ? shaped->second : embedded_spirv(shader);
}

void Device::reshape(ShaderOverrides shaped) {
  shaped_.swap(shaped);
  const auto outdated = [&](const auto& made) {
    return shaped.contains(made.first) || shaped_.contains(made.first);
  };
  std::erase_if(interfaces_, outdated);
  for (auto& [kind, pipelines] : pipelines_) std::erase_if(pipelines, outdated);
}

bool Device::replaces(std::string_view shader) const {
  const auto given = overrides_.find(shader);
  if (given == overrides_.end()) return false;
  const std::string_view bytes(reinterpret_cast<const char*>(given->second.data()),
                               std::span(given->second).size_bytes());
  return std::ranges::none_of(embedded_shaders(), [&](const EmbeddedFile& file) {
    return file.name == shader && file.content == bytes;
  });
}

const ShaderInterface& Device::interface_of(std::string_view shader) {
  if (const auto known = interfaces_.find(shader); known != interfaces_.end()) return *known->second;
  return *interfaces_.emplace(shader, std::make_unique<ShaderInterface>(reflect(spirv_of(shader))))
              .first->second;
}

bool Device::offers(VkFormat format, VkFormatFeatureFlags features) const {
  VkFormatProperties offered{};
  reinterpret_cast<PFN_vkGetPhysicalDeviceFormatProperties>(handles_.load(
      handles_.instance, "vkGetPhysicalDeviceFormatProperties"))(handles_.physical, format, &offered);
  return (offered.optimalTilingFeatures & features) == features;
}

void Device::check_storable(Format format) const {
  if (std::ranges::count(info_.unstorable_formats, format) == 0) return;
  throw Unsupported(
      fmt::format("the device cannot store {}: that format lacks VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT",
                  info_of(format).name));
}

Format Device::compiled_for(Format target) const {
  return info_.writes_without_format && !info_of(target).specialises_shaders() ? Format::rgba16f : target;
}

const Pipeline& Device::pipeline(std::string_view shader, Path path, Format target) {
  auto& pipelines = pipelines_[{path, compiled_for(target), limits().few_registers}];
  if (const auto known = pipelines.find(shader); known != pipelines.end()) return *known->second;
  check_storable(target);
  const Spirv spirv =
      info_.writes_without_format ? spirv_of(shader) : with_storage_formats(spirv_of(shader), target);
  auto pipeline =
      std::make_unique<Pipeline>(*this, std::string(shader), spirv, Constants{path, compiled_for(target)});
  return *pipelines.emplace(shader, std::move(pipeline)).first->second;
}

}  // namespace rainbench::gpu
