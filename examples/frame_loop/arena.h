#pragma once

#include <map>

#include "kernels/memory/needs.h"

// One block of each memory type, handed out by first fit.
class Arena : public rainbench::gpu::Allocator {
 public:
  explicit Arena(VkDevice device) : device_(device) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() override;

  // Takes all its memory from Vulkan, once.
  void reserve(const rainbench::gpu::MemoryNeeds& needs);

  rainbench::gpu::MemoryBlock allocate(const rainbench::gpu::MemoryRequest& request) override;
  void release(const rainbench::gpu::MemoryBlock& block) noexcept override;

 private:
  struct Heap {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize bytes = 0;
    bool for_host = false;
    std::byte* mapped = nullptr;
    std::map<VkDeviceSize, VkDeviceSize> taken;  // where each block starts and ends
  };

  VkDevice device_;
  std::map<std::uint32_t, Heap> heaps_;
};
