#pragma once

#include <vulkan/vulkan_core.h>

// The part of the layer that times Lavapipe's submissions as a GPU's watchdog would, and appends their
// milliseconds to the file that the variable SUBMISSIONS names.
namespace stopwatch {

// `function` of that name, or one that calls it.
PFN_vkVoidFunction device_function(PFN_vkGetDeviceProcAddr next, const char* name,
                                   PFN_vkVoidFunction function);

}  // namespace stopwatch
