#include "kernels/headless/recycler.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace rainbench::gpu {
namespace {

constexpr VkDeviceSize least_block = 1U << 16, largest_kept_block = 1U << 23, most_spare_bytes = 1U << 26;

}  // namespace

Recycler::~Recycler() { free_down_to(0); }

MemoryBlock Recycler::allocate(const MemoryRequest& request) {
  const VkDeviceSize asked = request.requirements.size;
  const VkDeviceSize bytes = asked > largest_kept_block ? asked : std::bit_ceil(std::max(asked, least_block));
  const auto fitting = std::ranges::find_if(spare_, [&](const Held& held) {
    return held.bytes == bytes && held.memory == request.memory && held.type == request.memory_type;
  });
  if (fitting != spare_.end()) {
    spare_bytes_ -= bytes;
    lent_.splice(lent_.begin(), spare_, fitting);
    return lent_.front().block;
  }

  const Api& api = device_->api();
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, bytes,
                                  request.memory_type};
  MemoryBlock block;
  VkResult result = api.vkAllocateMemory(device_->handle(), &info, nullptr, &block.memory);
  if (result != VK_SUCCESS && !spare_.empty()) {
    free_down_to(0);
    result = api.vkAllocateMemory(device_->handle(), &info, nullptr, &block.memory);
  }
  check(result, fmt::format("allocate {:.1f} MiB", static_cast<double>(bytes) / (1U << 20)));
  if (request.memory != Memory::device) {
    void* address = nullptr;
    result = api.vkMapMemory(device_->handle(), block.memory, 0, VK_WHOLE_SIZE, 0, &address);
    if (result != VK_SUCCESS) api.vkFreeMemory(device_->handle(), block.memory, nullptr);
    check(result, "map a buffer");
    block.mapped = static_cast<std::byte*>(address);
  }
  lent_.push_front({block, bytes, request.memory, request.memory_type});
  return block;
}

void Recycler::release(const MemoryBlock& block) noexcept {
  const auto held =
      std::ranges::find(lent_, block.memory, [](const Held& each) { return each.block.memory; });
  if (held->bytes > largest_kept_block) {
    device_->api().vkFreeMemory(device_->handle(), block.memory, nullptr);
    lent_.erase(held);
    return;
  }
  spare_bytes_ += held->bytes;
  spare_.splice(spare_.begin(), lent_, held);
  free_down_to(most_spare_bytes);
}

void Recycler::free_down_to(VkDeviceSize bytes) noexcept {
  for (; spare_bytes_ > bytes; spare_.pop_back()) {
    spare_bytes_ -= spare_.back().bytes;
    device_->api().vkFreeMemory(device_->handle(), spare_.back().block.memory, nullptr);
  }
}

}  // namespace rainbench::gpu
