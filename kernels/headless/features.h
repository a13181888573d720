#pragma once

#include <string>
#include <vector>

#include "kernels/headless/headless.h"

namespace rainbench::gpu {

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
  std::string enable_for(const OwnShader& shader);
  std::string enable_capability(std::uint32_t capability);
  std::string enable_spirv_extension(std::string_view name);

  const std::vector<VkExtensionProperties>* offered_;
  VkPhysicalDeviceFeatures core_offered_{};
  VkPhysicalDeviceLimits limits_{};
  VkPhysicalDeviceSubgroupProperties subgroups_{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  bool needs_memory_model_ = false;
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
  VkPhysicalDeviceShaderDrawParametersFeatures draw_parameters_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES};
  VkPhysicalDeviceScalarBlockLayoutFeatures scalar_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES};
  VkPhysicalDeviceUniformBufferStandardLayoutFeatures std430_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES};
  VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures zeroed_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES};
  VkPhysicalDeviceImageRobustnessFeatures robust_images_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES};
  VkPhysicalDeviceRobustness2FeaturesEXT robustness_2_{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
};

}  // namespace rainbench::gpu
