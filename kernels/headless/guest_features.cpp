#include "kernels/headless/guest_features.h"

#include <fmt/core.h>
#include <volk.h>

#include <algorithm>
#include <map>
#include <utility>
#include <spirv_cross/spirv.hpp>

#include "kernels/gpu/instructions.h"
#include "kernels/headless/instance.h"
#include "support/error.h"

namespace rainbench::gpu {

GuestFeatures::GuestFeatures(VkPhysicalDevice physical, const std::vector<VkExtensionProperties>& offered,
                             const std::vector<Guest>& guests)
    : offered_(&offered) {
  if (guests.empty()) return;
  query(physical);
  // A storage image's format may be rewritten to any.
  core.shaderStorageImageReadWithoutFormat = core_offered_.shaderStorageImageReadWithoutFormat;
  for (const Guest& guest : guests) {
    for (const auto& [op, words] : instructions_of(guest.spirv)) {
      std::string missing;
      if (op == spv::OpCapability) missing = enable_capability(words[1]);
      if (op == spv::OpExtension) missing = enable_spirv_extension(reinterpret_cast<const char*>(&words[1]));
      if (op == spv::OpExecutionModeId && words[2] == spv::ExecutionModeLocalSizeId &&
          maintenance_4_.maintenance4 == VK_FALSE)
        missing = "the feature maintenance4, which the device lacks";
      if (missing.empty()) continue;
      VkPhysicalDeviceProperties properties{};
      vkGetPhysicalDeviceProperties(physical, &properties);
      throw InputError(fmt::format("cannot use shader '{}' on {}: it needs {}", guest.name,
                                   properties.deviceName, missing));
    }
  }
}

bool GuestFeatures::enable(const char* extension) {
  if (!has_extension(*offered_, extension)) return false;
  if (std::ranges::count(extensions, std::string_view(extension)) == 0) extensions.push_back(extension);
  return true;
}

// These only allow more in a shader, so each is enabled as far as it is offered.
void GuestFeatures::query(VkPhysicalDevice physical) {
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

std::string GuestFeatures::enable_capability(std::uint32_t capability) {
  const auto need = [](VkBool32 offered, const char* feature) {
    return offered == VK_TRUE ? std::string()
                              : fmt::format("the feature {}, which the device lacks", feature);
  };
#define RAINBENCH_CORE(feature) need(core.feature = core_offered_.feature, #feature)
#define RAINBENCH_CHAINED(features, feature) need((features).feature, #feature)
  switch (capability) {
    case spv::CapabilityMatrix:
    case spv::CapabilityShader:
    case spv::CapabilitySampled1D:
    case spv::CapabilityImage1D:
    case spv::CapabilitySampledBuffer:
    case spv::CapabilityImageBuffer:
    case spv::CapabilityImageQuery:
    case spv::CapabilityDerivativeControl:
    case spv::CapabilityStorageImageExtendedFormats:
    case spv::CapabilityStorageImageReadWithoutFormat:
    case spv::CapabilityStorageImageWriteWithoutFormat:
      return {};
    case spv::CapabilityFloat64:
      return RAINBENCH_CORE(shaderFloat64);
    case spv::CapabilityInt64:
      return RAINBENCH_CORE(shaderInt64);
    case spv::CapabilityInt16:
      return RAINBENCH_CORE(shaderInt16);
    case spv::CapabilityImageGatherExtended:
      return RAINBENCH_CORE(shaderImageGatherExtended);
    case spv::CapabilityMinLod:
      return RAINBENCH_CORE(shaderResourceMinLod);
    case spv::CapabilitySampleRateShading:
    case spv::CapabilityInterpolationFunction:
      return RAINBENCH_CORE(sampleRateShading);
    case spv::CapabilityFloat16:
      return RAINBENCH_CHAINED(small_types_, shaderFloat16);
    case spv::CapabilityInt8:
      return RAINBENCH_CHAINED(small_types_, shaderInt8);
    case spv::CapabilityStorageBuffer16BitAccess:
      return RAINBENCH_CHAINED(storage_16_, storageBuffer16BitAccess);
    case spv::CapabilityUniformAndStorageBuffer16BitAccess:
      return RAINBENCH_CHAINED(storage_16_, uniformAndStorageBuffer16BitAccess);
    case spv::CapabilityStoragePushConstant16:
      return RAINBENCH_CHAINED(storage_16_, storagePushConstant16);
    case spv::CapabilityStorageInputOutput16:
      return RAINBENCH_CHAINED(storage_16_, storageInputOutput16);
    case spv::CapabilityUniformAndStorageBuffer8BitAccess:
      return RAINBENCH_CHAINED(storage_8_, uniformAndStorageBuffer8BitAccess);
    case spv::CapabilityStoragePushConstant8:
      return RAINBENCH_CHAINED(storage_8_, storagePushConstant8);
    case spv::CapabilityVulkanMemoryModel:
      return RAINBENCH_CHAINED(memory_model_, vulkanMemoryModel);
    case spv::CapabilityVulkanMemoryModelDeviceScope:
      return RAINBENCH_CHAINED(memory_model_, vulkanMemoryModelDeviceScope);
    case spv::CapabilityDemoteToHelperInvocationEXT:
      return RAINBENCH_CHAINED(demote_, shaderDemoteToHelperInvocation);
    default:
      // ShaderNeeds holds these against the device's subgroup operations.
      if (capability >= spv::CapabilityGroupNonUniform && capability <= spv::CapabilityGroupNonUniformQuad)
        return {};
      return fmt::format("the SPIR-V capability numbered {}, which rainbench cannot enable", capability);
  }
#undef RAINBENCH_CORE
#undef RAINBENCH_CHAINED
}

std::string GuestFeatures::enable_spirv_extension(std::string_view name) {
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

}  // namespace rainbench::gpu
