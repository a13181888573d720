#include "kernels/gpu/device_info.h"

#include <fmt/core.h>

#include "kernels/gpu/enumerate.h"

namespace rainbench::gpu {
namespace {

#define RAINBENCH_CALL(name) reinterpret_cast<PFN_##name>(load(instance, #name))

std::string type_name(VkPhysicalDeviceType type) {
  constexpr std::array names{"other", "integrated", "discrete", "virtual", "software"};  // in Vulkan's order
  return names[static_cast<std::size_t>(type) < names.size() ? type : 0];
}

std::string version_text(std::uint32_t version) {
  return fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                     VK_API_VERSION_PATCH(version));
}

std::uint64_t largest_local_heap(const VkPhysicalDeviceMemoryProperties& memory) {
  std::uint64_t largest = 0;
  for (std::uint32_t i = 0; i < memory.memoryHeapCount; ++i) {
    const VkMemoryHeap& heap = memory.memoryHeaps[i];
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, heap.size);
  }
  return largest;
}

DeviceLimits limits_of(const VkPhysicalDeviceLimits& limits,
                       const VkPhysicalDeviceSubgroupProperties& subgroup, VkDeviceSize largest_allocation,
                       VkDriverId driver) {
  const bool subgroups = (subgroup.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
  return {
      .image_side = limits.maxImageDimension2D,
      .storage_buffer_bytes = std::min<std::uint64_t>(limits.maxStorageBufferRange, largest_allocation),
      .group_invocations = limits.maxComputeWorkGroupInvocations,
      .groups_per_axis = std::ranges::min(limits.maxComputeWorkGroupCount),
      .shared_bytes = limits.maxComputeSharedMemorySize,
      .push_constant_bytes = limits.maxPushConstantsSize,
      .subtexel_bits = limits.subTexelPrecisionBits,
      .subgroup_size = subgroup.subgroupSize,
      .subgroup_operations = subgroups ? subgroup.supportedOperations : 0,
      .loop_iterations = driver == VK_DRIVER_ID_MESA_LLVMPIPE ? std::optional(65535U) : std::nullopt,
      .framebuffer_side = std::min(limits.maxFramebufferWidth, limits.maxFramebufferHeight),
  };
}

}  // namespace

DeviceInfo describe_device(PFN_vkGetInstanceProcAddr load, VkInstance instance, VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties basic{};
  RAINBENCH_CALL(vkGetPhysicalDeviceProperties)(physical, &basic);
  DeviceInfo info{.name = basic.deviceName,
                  .type = type_name(basic.deviceType),
                  .driver_version = version_text(basic.driverVersion),
                  .api_version = version_text(basic.apiVersion),
                  .vendor_id = basic.vendorID,
                  .device_id = basic.deviceID,
                  .timestamp_period_ns = basic.limits.timestampPeriod,
                  .buffer_image_granularity = basic.limits.bufferImageGranularity,
                  .reported = basic};
  if (basic.apiVersion < VK_API_VERSION_1_1) {
    info.unusable = fmt::format("it offers Vulkan {}, and 1.1 is needed", info.api_version);
    return info;
  }

  const auto extensions = enumerate(VkExtensionProperties{},
                                    RAINBENCH_CALL(vkEnumerateDeviceExtensionProperties), physical, nullptr);
  const bool names_driver = basic.apiVersion >= VK_API_VERSION_1_2 ||
                            has_extension(extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME);
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceMaintenance3Properties sizes{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
                                               names_driver ? &driver : nullptr};
  VkPhysicalDeviceSubgroupProperties subgroup{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &sizes};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroup};
  RAINBENCH_CALL(vkGetPhysicalDeviceProperties2)(physical, &properties);
  info.driver = names_driver ? driver.driverName : "unnamed driver";
  if (driver.driverInfo[0] != '\0') info.driver_version = driver.driverInfo;
  info.limits = limits_of(basic.limits, subgroup, sizes.maxMemoryAllocationSize, driver.driverID);

  VkPhysicalDeviceMemoryProperties memory{};
  RAINBENCH_CALL(vkGetPhysicalDeviceMemoryProperties)(physical, &memory);
  info.limits.memory_bytes = largest_local_heap(memory);

  std::uint32_t count = 0;
  RAINBENCH_CALL(vkGetPhysicalDeviceQueueFamilyProperties)(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  RAINBENCH_CALL(vkGetPhysicalDeviceQueueFamilyProperties)(physical, &count, families.data());
  const auto compute = std::ranges::find_if(families, [](const VkQueueFamilyProperties& family) {
    return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  });
  if (compute == families.end()) {
    info.unusable = "it has no compute queue";
    return info;
  }
  info.queue_family = static_cast<std::uint32_t>(compute - families.begin());
  info.queue_has_graphics = (compute->queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
  constexpr std::uint32_t arm = 0x13b5, broadcom = 0x14e4;
  info.limits.few_registers = info.vendor_id == arm || info.vendor_id == broadcom;
  if (!info.software()) info.limits.useful_group = std::min(512U, basic.limits.maxComputeWorkGroupSize[0]);
  info.timestamp_bits = compute->timestampValidBits;

  VkPhysicalDeviceFeatures features{};
  RAINBENCH_CALL(vkGetPhysicalDeviceFeatures)(physical, &features);
  info.writes_without_format = features.shaderStorageImageWriteWithoutFormat == VK_TRUE;
  info.reads_without_format = features.shaderStorageImageReadWithoutFormat == VK_TRUE;
  return info;
}

#undef RAINBENCH_CALL

}  // namespace rainbench::gpu
