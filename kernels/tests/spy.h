#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace rainbench::gpu {

// What the library did on this thread. The heap's use inside Vulkan is the driver's and the layers'.
struct Activity {
  std::uint64_t heap_allocations = 0;
  std::map<std::string, std::uint64_t> calls;
  std::map<VkPipelineCache, std::uint64_t> pipelines_by_cache;
};

// A loader whose device functions can be watched.
PFN_vkGetInstanceProcAddr spy_on(PFN_vkGetInstanceProcAddr load);

// Adds what `work` does.
void watch(Activity& activity, const std::function<void()>& work);

}  // namespace rainbench::gpu
