#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>

namespace rainbench::gpu {

enum class Memory { device, upload, readback };

// For one buffer or image. Its size and alignment are multiples of bufferImageGranularity, so it may lie
// beside anything.
struct MemoryRequest {
  VkMemoryRequirements requirements{};
  Memory memory = Memory::device;  // all but `device` must be host coherent, and mapped
  std::uint32_t memory_type = 0;   // the first that fits both
};

struct MemoryBlock {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  std::byte* mapped = nullptr;  // of the byte at `offset`
  void* token = nullptr;        // the allocator's own, such as a VmaAllocation
};

// An engine's source of device memory. It outlives the gpu::Device that it is given to.
class Allocator {
 public:
  virtual ~Allocator() = default;

  // Gives a block with no memory if there is no room.
  virtual MemoryBlock allocate(const MemoryRequest& request) = 0;
  virtual void release(const MemoryBlock& block) noexcept = 0;
};

}  // namespace rainbench::gpu
