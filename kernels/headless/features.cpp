#include "kernels/headless/features.h"

#include <fmt/core.h>
#include <volk.h>

#include <algorithm>
#include <map>
#include <set>
#include <spirv_cross/spirv.hpp>
#include <utility>

#include "kernels/gpu/enumerate.h"
#include "kernels/gpu/spirv.h"
#include "kernels/headless/spirv_rules.h"
#include "support/error.h"

namespace rainbench::gpu {

Features::Features(VkPhysicalDevice physical, const std::string& name,
                   const std::vector<VkExtensionProperties>& offered, const std::vector<OwnShader>& shaders)
    : offered_(&offered) {
  if (shaders.empty()) return;
  query(physical);
  // A storage image's format may be rewritten to any.
  core.shaderStorageImageReadWithoutFormat = core_offered_.shaderStorageImageReadWithoutFormat;
  for (const auto feature :
       {&VkPhysicalDeviceFeatures::largePoints, &VkPhysicalDeviceFeatures::drawIndirectFirstInstance,
        &VkPhysicalDeviceFeatures::vertexPipelineStoresAndAtomics,
        &VkPhysicalDeviceFeatures::fragmentStoresAndAtomics})
    core.*feature = core_offered_.*feature;
  for (const OwnShader& shader : shaders) {
    if (const std::string missing = enable_for(shader); !missing.empty())
      throw InputError(fmt::format("cannot use shader '{}' on {}: it needs {}", shader.name, name, missing));
  }
  // With that model, our own atomics would need its device scope, which may be missing.
  if (!needs_memory_model_) memory_model_ = {memory_model_.sType, memory_model_.pNext};
}

std::string Features::enable_for(const OwnShader& shader) {
  for (const auto& [op, words] : instructions_of(shader.spirv)) {
    std::string missing;
    if (op == spv::OpCapability) missing = enable_capability(words[1]);
    if (op == spv::OpExtension) missing = enable_spirv_extension(reinterpret_cast<const char*>(&words[1]));
    if (!missing.empty()) return missing;
    needs_memory_model_ |= op == spv::OpCapability && words[1] == spv::CapabilityVulkanMemoryModel;
  }
  const InstructionNeeds needs(shader.spirv);
  const BlockLayout layout =
      std430_.uniformBufferStandardLayout == VK_TRUE ? BlockLayout::std430 : BlockLayout::relaxed;
  const std::initializer_list<std::pair<bool, const char*>> lacks{
      {needs.group_size_by_id && maintenance_4_.maintenance4 == VK_FALSE, "the feature maintenance4"},
      {needs.zeroed_shared_memory && zeroed_.shaderZeroInitializeWorkgroupMemory == VK_FALSE,
       "the feature shaderZeroInitializeWorkgroupMemory"},
      {needs.small_types_in_subgroups && subgroup_types_.shaderSubgroupExtendedTypes == VK_FALSE,
       "the feature shaderSubgroupExtendedTypes"},
      {needs.subgroups && shader.draws && !shader.is_vertex &&
           (subgroups_.supportedStages & VK_SHADER_STAGE_FRAGMENT_BIT) == 0,
       "subgroup operations in the fragment stage"},
      {needs.subgroups && shader.is_vertex && (subgroups_.supportedStages & VK_SHADER_STAGE_VERTEX_BIT) == 0,
       "subgroup operations in the vertex stage"},
      {shader.stores && shader.is_vertex && core.vertexPipelineStoresAndAtomics == VK_FALSE,
       "the feature vertexPipelineStoresAndAtomics"},
      {shader.stores && !shader.is_vertex && core.fragmentStoresAndAtomics == VK_FALSE,
       "the feature fragmentStoresAndAtomics"},
      {scalar_.scalarBlockLayout == VK_FALSE && !fault_in(shader.spirv, layout).empty(),
       "the feature scalarBlockLayout"}};
  for (const auto& [lacking, what] : lacks) {
    if (lacking) return fmt::format("{}, which the device lacks", what);
  }
  if (needs.varying_broadcast) return "the feature subgroupBroadcastDynamicId, which rainbench cannot enable";
  if (needs.float_atomics) return "atomics on floats, which rainbench cannot enable";
  for (const auto [texels, of_gather] : needs.offsets) {
    const std::int64_t least = of_gather ? limits_.minTexelGatherOffset : limits_.minTexelOffset;
    const std::int64_t most = of_gather ? limits_.maxTexelGatherOffset : limits_.maxTexelOffset;
    if (texels < least || texels > most)
      return fmt::format("an offset of {} texels, where the device allows {} to {}", texels, least, most);
  }
  return {};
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
  link(draw_parameters_, nullptr);
  link(storage_8_, VK_KHR_8BIT_STORAGE_EXTENSION_NAME);
  link(small_types_, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME);
  link(subgroup_types_, VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME);
  link(memory_model_, VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME);
  link(demote_, VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME);
  link(terminate_, VK_KHR_SHADER_TERMINATE_INVOCATION_EXTENSION_NAME);
  link(maintenance_4_, VK_KHR_MAINTENANCE_4_EXTENSION_NAME);
  link(scalar_, VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME);
  link(std430_, VK_KHR_UNIFORM_BUFFER_STANDARD_LAYOUT_EXTENSION_NAME);
  link(zeroed_, VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME);
  // Direct3D reads zeros outside an image and drops stores there, and HLSL is written to rely on it.
  link(robust_images_, VK_EXT_IMAGE_ROBUSTNESS_EXTENSION_NAME);
  link(robustness_2_, VK_EXT_ROBUSTNESS_2_EXTENSION_NAME);
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, chain};
  vkGetPhysicalDeviceFeatures2(physical, &all);
  core_offered_ = all.features;
  robustness_2_.robustBufferAccess2 = robustness_2_.nullDescriptor = VK_FALSE;
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups_};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  limits_ = properties.properties.limits;
}

std::string Features::enable_capability(std::uint32_t capability) {
  static const std::set<std::uint32_t> always{spv::CapabilityMatrix,
                                              spv::CapabilityShader,
                                              spv::CapabilityInputAttachment,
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
      {spv::CapabilitySampledCubeArray, RAINBENCH_CORE(imageCubeArray)},
      {spv::CapabilityClipDistance, RAINBENCH_CORE(shaderClipDistance)},
      {spv::CapabilityCullDistance, RAINBENCH_CORE(shaderCullDistance)},
      {spv::CapabilityDrawParameters, RAINBENCH_CHAINED(draw_parameters_, shaderDrawParameters)},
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
      {"SPV_KHR_shader_draw_parameters", nullptr},
      {"SPV_KHR_storage_buffer_storage_class", nullptr},
      {"SPV_KHR_8bit_storage", VK_KHR_8BIT_STORAGE_EXTENSION_NAME},
      {"SPV_KHR_vulkan_memory_model", VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME},
      {"SPV_KHR_terminate_invocation", VK_KHR_SHADER_TERMINATE_INVOCATION_EXTENSION_NAME},
      {"SPV_EXT_demote_to_helper_invocation", VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME}};
  const auto found = vulkan_names.find(name);
  if (found == vulkan_names.end()) return fmt::format("{}, which rainbench cannot enable", name);
  return found->second == nullptr || enable(found->second)
             ? ""
             : fmt::format("{}, which the device lacks", found->second);
}

}  // namespace rainbench::gpu
