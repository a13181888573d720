#include <volk.h>

#include "kernels/gpu/enumerate.h"
#include "kernels/headless/features.h"
#include "kernels/headless/logical_device.h"

namespace rainbench::gpu {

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
