#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>

// The part of the layer that presents the driver as another device. It reads these variables:
// - DEVICE: one of `descriptions` in disguise.cpp, whose version, features, limits and timestamps it takes.
// - DEVICE_IS_GPU: calls it an integrated GPU, and so a very slow one.
// - BUDGET_MIB: the memory that other programs leave; larger allocations fail.
// - LARGE_PAGES: every buffer and image takes at least 2 MiB, so that on a GPU small ones share slabs too.
// - TIMESTAMP_RATE: multiplies the time between timestamps.
// - CANNOT_DRAW: `at-all` (its queue has no graphics), `r11g11b10`, or `exactly` (its draws are lost).
// - PORTABLE: lists VK_KHR_portability_subset, and insists on it.
namespace disguise {

void learn_instance(PFN_vkGetInstanceProcAddr next, VkInstance instance);
// Null for a function that it leaves alone.
PFN_vkVoidFunction instance_function(std::string_view name);
// The next layer's, for one that it leaves alone.
PFN_vkVoidFunction device_function(PFN_vkGetDeviceProcAddr next, VkDevice device, const char* name);

// Refuses what the described device would.
VkResult create_device(PFN_vkCreateDevice next, VkPhysicalDevice physical, VkDeviceCreateInfo info,
                       const VkAllocationCallbacks* allocator, VkDevice* device);

}  // namespace disguise
