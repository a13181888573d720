#include <fmt/core.h>

#include <algorithm>

#include "kernels/gpu/recorder_state.h"

namespace rainbench::gpu {
namespace {

constexpr double mebibyte = 1 << 20;

std::string allocating(VkDeviceSize bytes) {
  return fmt::format("allocate {:.4g} MiB", static_cast<double>(bytes) / mebibyte);
}

std::uint32_t memory_type(const Device& device, std::uint32_t allowed, Memory memory) {
  constexpr VkMemoryPropertyFlags mappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags needed =
      memory == Memory::device ? VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT} : mappable;
  const VkMemoryPropertyFlags best =
      memory == Memory::readback ? needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : needed;
  const VkPhysicalDeviceMemoryProperties& properties = device.state().memory;
  for (const VkMemoryPropertyFlags wanted : {best, needed}) {
    for (std::uint32_t i = 0; i < properties.memoryTypeCount; ++i) {
      if (((allowed >> i) & 1U) != 0 && (properties.memoryTypes[i].propertyFlags & wanted) == wanted)
        return i;
    }
  }
  throw Unsupported("the device has no fitting kind of memory");
}

VkMemoryRequirements in_whole_granules(const VkMemoryRequirements& requirements, VkDeviceSize granule) {
  return {divide_up(requirements.size, granule) * granule, std::max(requirements.alignment, granule),
          requirements.memoryTypeBits};
}

}  // namespace

MemoryBlock allocate_block(const Device& device, VkDeviceSize bytes, Memory memory, std::uint32_t type) {
  const Api& api = device.api();
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, bytes, type};
  MemoryBlock block;
  check(api.vkAllocateMemory(device.handle(), &info, nullptr, &block.memory), allocating(bytes));
  if (memory == Memory::device) return block;
  void* address = nullptr;
  const VkResult result = api.vkMapMemory(device.handle(), block.memory, 0, VK_WHOLE_SIZE, 0, &address);
  if (result != VK_SUCCESS) api.vkFreeMemory(device.handle(), block.memory, nullptr);
  check(result, "map a buffer");
  return {.memory = block.memory, .mapped = static_cast<std::byte*>(address)};
}

Allocation::Allocation(Device& device, VkBuffer buffer, Memory memory) {
  const Api& api = device.api();
  VkMemoryRequirements requirements{};
  api.vkGetBufferMemoryRequirements(device.handle(), buffer, &requirements);
  const MemoryBlock& block = take(device, requirements, memory);
  check(api.vkBindBufferMemory(device.handle(), buffer, block.memory, block.offset),
        "bind a buffer's memory");
  if (memory != Memory::device) mapped_ = block.mapped;
}

Allocation::Allocation(Device& device, VkImage image) {
  VkMemoryRequirements requirements{};
  device.api().vkGetImageMemoryRequirements(device.handle(), image, &requirements);
  const MemoryBlock& block = take(device, requirements, Memory::device);
  check(device.api().vkBindImageMemory(device.handle(), image, block.memory, block.offset),
        "bind an image's memory");
}

const MemoryBlock& Allocation::take(Device& device, const VkMemoryRequirements& requirements, Memory memory) {
  const std::string action = allocating(requirements.size);
  const std::uint64_t counted = memory == Memory::device ? requirements.size : 0;
  std::uint64_t& in_use = device.state().allocated_bytes;
  // Some drivers would page or overcommit instead of failing, and the figures would mean nothing.
  if (in_use + counted > device.limits().usable_memory_bytes()) {
    throw Unsupported(fmt::format("cannot {}: out of device memory, with {:.0f} of {:.0f} MiB in use", action,
                                  static_cast<double>(in_use) / mebibyte,
                                  static_cast<double>(device.limits().usable_memory_bytes()) / mebibyte));
  }
  const std::uint32_t type = memory_type(device, requirements.memoryTypeBits, memory);
  Release release{.counted_bytes = counted, .lender = device.handles().allocator};
  if (release.lender != nullptr) {
    release.block = release.lender->allocate(
        {in_whole_granules(requirements, device.info().buffer_image_granularity), memory, type});
    if (release.block.memory == VK_NULL_HANDLE)
      throw Unsupported(fmt::format("cannot {}: the allocator has no room", action));
  } else {
    release.block = allocate_block(device, requirements.size, memory, type);
  }
  in_use += counted;
  held_ = {&device, release};
  if (memory != Memory::device && release.block.mapped == nullptr)
    throw Error(fmt::format("cannot {}: the allocator must map memory that the host uses", action));
  return held_.get_deleter().block;
}

void Allocation::Release::operator()(Device* device) const {
  device->state().allocated_bytes -= counted_bytes;
  if (device->owner().abandoned) return;
  if (lender != nullptr) return lender->release(block);
  device->api().vkFreeMemory(device->handle(), block.memory, nullptr);
}

}  // namespace rainbench::gpu
