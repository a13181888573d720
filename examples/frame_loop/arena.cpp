#include "arena.h"

#include <vulkan/vulkan.h>

using namespace rainbench;

Arena::~Arena() {
  for (const auto& [type, heap] : heaps_) vkFreeMemory(device_, heap.memory, nullptr);
}

void Arena::reserve(const gpu::MemoryNeeds& needs) {
  for (const gpu::MemoryRequest& request : needs.requests) {
    Heap& heap = heaps_[request.memory_type];
    heap.bytes += request.requirements.size + request.requirements.alignment;
    heap.for_host = heap.for_host || request.memory != gpu::Memory::device;
  }
  for (auto& [type, heap] : heaps_) {
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, heap.bytes, type};
    gpu::check(vkAllocateMemory(device_, &info, nullptr, &heap.memory), "allocate the arena");
    void* address = nullptr;
    if (heap.for_host)
      gpu::check(vkMapMemory(device_, heap.memory, 0, VK_WHOLE_SIZE, 0, &address), "map the arena");
    heap.mapped = static_cast<std::byte*>(address);
  }
}

gpu::MemoryBlock Arena::allocate(const gpu::MemoryRequest& request) {
  Heap& heap = heaps_[request.memory_type];
  const VkDeviceSize bytes = request.requirements.size;
  const VkDeviceSize alignment = request.requirements.alignment;
  VkDeviceSize offset = 0;
  for (const auto& [start, end] : heap.taken) {
    if (offset + bytes <= start) break;
    offset = gpu::divide_up(end, alignment) * alignment;
  }
  if (offset + bytes > heap.bytes) return {};
  heap.taken[offset] = offset + bytes;
  return {heap.memory, offset, heap.for_host ? heap.mapped + offset : nullptr, &heap};
}

void Arena::release(const gpu::MemoryBlock& block) noexcept {
  static_cast<Heap*>(block.token)->taken.erase(block.offset);
}
