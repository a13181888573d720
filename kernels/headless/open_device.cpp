#include <fmt/core.h>
#include <volk.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <spirv_cross/spirv.hpp>

#include "kernels/gpu/spirv.h"
#include "kernels/gpu/enumerate.h"
#include "kernels/headless/logical_device.h"
#include "support/error.h"

namespace rainbench::gpu {
namespace {

// What a device must be created with for users' shaders.
class Features {
 public:
  // Throws InputError that names what a shader needs and the device lacks.
  Features(VkPhysicalDevice physical, const std::string& name,
           const std::vector<VkExtensionProperties>& offered, const std::vector<OwnShader>& shaders);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  VkPhysicalDeviceFeatures core{};
  std::vector<const char*> extensions;
  void* chain = nullptr;

 private:
  void query(VkPhysicalDevice physical);
  bool enable(const char* extension);
  // What is missing; empty if nothing is.
  std::string enable_capability(std::uint32_t capability);
  std::string enable_spirv_extension(std::string_view name);

  const std::vector<VkExtensionProperties>* offered_;
  VkPhysicalDeviceFeatures core_offered_{};
  VkPhysicalDevice16BitStorageFeatures storage_16_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDevice8BitStorageFeatures storage_8_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES};
  VkPhysicalDeviceShaderFloat16Int8Features small_types_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES};
  VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES};
  VkPhysicalDeviceVulkanMemoryModelFeatures memory_model_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES};
  VkPhysicalDeviceShaderTerminateInvocationFeatures terminate_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_TERMINATE_INVOCATION_FEATURES};
  VkPhysicalDeviceMaintenance4Features maintenance_4_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
};

Features::Features(VkPhysicalDevice physical, const std::string& name,
                   const std::vector<VkExtensionProperties>& offered, const std::vector<OwnShader>& shaders)
    : offered_(&offered) {
  if (shaders.empty()) return;
  query(physical);
  // A storage image's format may be rewritten to any.
  core.shaderStorageImageReadWithoutFormat = core_offered_.shaderStorageImageReadWithoutFormat;
  for (const Shader& shader : shaders) {
    for (const auto& [op, words] : instructions_of(shader.spirv)) {
      std::string missing;
      if (op == spv::OpCapability) missing = enable_capability(words[1]);
      if (op == spv::OpExtension) missing = enable_spirv_extension(reinterpret_cast<const char*>(&words[1]));
      if (op == spv::OpExecutionModeId && words[2] == spv::ExecutionModeLocalSizeId &&
          maintenance_4_.maintenance4 == VK_FALSE)
        missing = "the feature maintenance4, which the device lacks";
      if (!missing.empty())
        throw InputError(
            fmt::format("cannot use shader '{}' on {}: it needs {}", shader.name, name, missing));
    }
  }
}

bool Features::enable(const char* extension) {
  if (!has_extension(*offered_, extension)) return false;
  if (std::ranges::count(extensions, std::string_view(extension)) == 0) extensions.push_back(extension);
  return true;
}

// These only allow more in a shader, so each is enabled as far as it is offered.
void Features::query(VkPhysicalDevice physical) {
  const auto link = [&](auto& features, const char* extension) {
    if (extension == nullptr || enable(extension)) features.pNext = std::exchange(chain, &features);
  };
  link(storage_16_, nullptr);
  link(storage_8_, VK_KHR_8BIT_STORAGE_EXTENSION_NAME);
  link(small_types_, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME);
  link(subgroup_types_, VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME);
  link(memory_model_, VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME);
  link(demote_, VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME);
  link(terminate_, VK_KHR_SHADER_TERMINATE_INVOCATION_EXTENSION_NAME);
  link(maintenance_4_, VK_KHR_MAINTENANCE_4_EXTENSION_NAME);
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, chain};
  vkGetPhysicalDeviceFeatures2(physical, &all);
  core_offered_ = all.features;
}

std::string Features::enable_capability(std::uint32_t capability) {
  static const std::set<std::uint32_t> always{spv::CapabilityMatrix,
                                              spv::CapabilityShader,
                                              spv::CapabilitySampled1D,
                                              spv::CapabilityImage1D,
                                              spv::CapabilitySampledBuffer,
                                              spv::CapabilityImageBuffer,
                                              spv::CapabilityImageQuery,
                                              spv::CapabilityDerivativeControl,
                                              spv::CapabilityStorageImageExtendedFormats,
                                              spv::CapabilityStorageImageReadWithoutFormat,
                                              spv::CapabilityStorageImageWriteWithoutFormat};
  // ShaderNeeds holds these against the device's subgroup operations.
  const bool of_subgroups =
      capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad;
  if (of_subgroups || always.contains(capability)) return {};

  struct Feature {
    const char* name;
    VkBool32 offered;
    VkBool32* enabled = nullptr;  // a chained one is enabled already
  };
#define RAINBENCH_CORE(feature) \
  Feature { #feature, core_offered_.feature, &core.feature }
#define RAINBENCH_CHAINED(features, feature) \
  Feature { #feature, (features).feature }
  const std::map<std::uint32_t, Feature> features{
      {spv::CapabilityFloat64, RAINBENCH_CORE(shaderFloat64)},
      {spv::CapabilityInt64, RAINBENCH_CORE(shaderInt64)},
      {spv::CapabilityInt16, RAINBENCH_CORE(shaderInt16)},
      {spv::CapabilityImageGatherExtended, RAINBENCH_CORE(shaderImageGatherExtended)},
      {spv::CapabilityMinLod, RAINBENCH_CORE(shaderResourceMinLod)},
      {spv::CapabilitySampleRateShading, RAINBENCH_CORE(sampleRateShading)},
      {spv::CapabilityInterpolationFunction, RAINBENCH_CORE(sampleRateShading)},
      {spv::CapabilityFloat16, RAINBENCH_CHAINED(small_types_, shaderFloat16)},
      {spv::CapabilityInt8, RAINBENCH_CHAINED(small_types_, shaderInt8)},
      {spv::CapabilityStorageBuffer16BitAccess, RAINBENCH_CHAINED(storage_16_, storageBuffer16BitAccess)},
      {spv::CapabilityUniformAndStorageBuffer16BitAccess,
       RAINBENCH_CHAINED(storage_16_, uniformAndStorageBuffer16BitAccess)},
      {spv::CapabilityStoragePushConstant16, RAINBENCH_CHAINED(storage_16_, storagePushConstant16)},
      {spv::CapabilityStorageInputOutput16, RAINBENCH_CHAINED(storage_16_, storageInputOutput16)},
      {spv::CapabilityUniformAndStorageBuffer8BitAccess,
       RAINBENCH_CHAINED(storage_8_, uniformAndStorageBuffer8BitAccess)},
      {spv::CapabilityStoragePushConstant8, RAINBENCH_CHAINED(storage_8_, storagePushConstant8)},
      {spv::CapabilityVulkanMemoryModel, RAINBENCH_CHAINED(memory_model_, vulkanMemoryModel)},
      {spv::CapabilityVulkanMemoryModelDeviceScope,
       RAINBENCH_CHAINED(memory_model_, vulkanMemoryModelDeviceScope)},
      {spv::CapabilityDemoteToHelperInvocationEXT,
       RAINBENCH_CHAINED(demote_, shaderDemoteToHelperInvocation)}};
#undef RAINBENCH_CORE
#undef RAINBENCH_CHAINED
  if (!features.contains(capability))
    return fmt::format("the SPIR-V capability numbered {}, which rainbench cannot enable", capability);
  const auto [name, offered, enabled] = features.at(capability);
  if (enabled != nullptr) *enabled = offered;
  return offered == VK_TRUE ? "" : fmt::format("the feature {}, which the device lacks", name);
}

std::string Features::enable_spirv_extension(std::string_view name) {
  // Null for those that Vulkan 1.1 includes.
  static const std::map<std::string_view, const char*> vulkan_names{
      {"SPV_KHR_16bit_storage", nullptr},
      {"SPV_KHR_storage_buffer_storage_class", nullptr},
      {"SPV_KHR_8bit_storage", VK_KHR_8BIT_STORAGE_EXTENSION_NAME},
      {"SPV_KHR_vulkan_memory_model", VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME},
      {"SPV_KHR_terminate_invocation", VK_KHR_SHADER_TERMINATE_INVOCATION_EXTENSION_NAME},
      {"SPV_KHR_non_semantic_info", VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME},
      {"SPV_EXT_demote_to_helper_invocation", VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME},
      {"SPV_GOOGLE_decorate_string", VK_GOOGLE_DECORATE_STRING_EXTENSION_NAME},
      {"SPV_GOOGLE_hlsl_functionality1", VK_GOOGLE_HLSL_FUNCTIONALITY_1_EXTENSION_NAME},
      {"SPV_GOOGLE_user_type", VK_GOOGLE_USER_TYPE_EXTENSION_NAME}};
  const auto found = vulkan_names.find(name);
  if (found == vulkan_names.end()) return fmt::format("{}, which rainbench cannot enable", name);
  return found->second == nullptr || enable(found->second)
             ? ""
             : fmt::format("{}, which the device lacks", found->second);
}

}  // namespace

DeviceHandles open_device(const Instance& instance, const DeviceInfo& chosen,
                          const std::vector<OwnShader>& shaders) {
  VkPhysicalDevice physical = instance.physical_devices().at(chosen.index);
  const auto offered =
      enumerate(VkExtensionProperties{}, vkEnumerateDeviceExtensionProperties, physical, nullptr);
  const Features asked(physical, chosen.name, offered, shaders);
  std::vector<const char*> extensions = asked.extensions;
  for (const char* name : {"VK_KHR_portability_subset", VK_KHR_IMAGE_FORMAT_LIST_EXTENSION_NAME,
                           VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME}) {
    if (has_extension(offered, name)) extensions.push_back(name);
  }
  const bool statistics = has_extension(offered, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
  const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics_feature{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pNext = asked.chain,
      .pipelineExecutableInfo = VK_TRUE};
  VkPhysicalDeviceFeatures features = asked.core;
  features.shaderStorageImageWriteWithoutFormat = chosen.writes_without_format ? VK_TRUE : VK_FALSE;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = chosen.queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = statistics ? static_cast<const void*>(&statistics_feature) : asked.chain,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data(),
      .pEnabledFeatures = &features};
  VkDevice device = VK_NULL_HANDLE;
  check_start(vkCreateDevice(physical, &info, nullptr, &device), "open " + chosen.name);
  return {.load = vkGetInstanceProcAddr,
          .instance = instance.handle(),
          .physical = physical,
          .device = device,
          .debug_labels = instance.debug_utils(),
          .pipeline_statistics = statistics,
          .format_lists = has_extension(offered, VK_KHR_IMAGE_FORMAT_LIST_EXTENSION_NAME)};
}

}  // namespace rainbench::gpu
