#include "kernels/headless/recycler.h"

#include <algorithm>
#include <bit>

namespace rainbench::gpu {
namespace {

constexpr VkDeviceSize least_rounded_block = 1U << 16;
constexpr VkDeviceSize large_page = 1U << 21;

}  // namespace

Recycler::Policy Recycler::small_blocks() {
  return {.rounded_up_to = 1U << 23, .largest_kept = 1U << 23, .most_spare = 1U << 26};
}

Recycler::Policy Recycler::large_jobs(VkDeviceSize most_held) {
  constexpr VkDeviceSize always_allowed = 1U << 30;  // the least maxMemoryAllocationSize
  return {.most_held = most_held, .slab = std::min(most_held / 8 / large_page * large_page, always_allowed)};
}

// A device may allow only 4096 allocations, and a few are not the recycler's.
Recycler::Recycler(Device& device)
    : device_(&device),
      most_blocks_(std::size_t{device.info().reported.limits.maxMemoryAllocationCount} / 8 * 7) {}

Recycler::~Recycler() {
  while (!spare_.empty() && !device_->owner().abandoned) free_oldest();
}

MemoryBlock Recycler::allocate(const MemoryRequest& request) {
  if (const std::optional<MemoryBlock> part = part_of_slab(request)) return *part;
  const VkDeviceSize asked = request.requirements.size;
  return whole_block(
      {asked > policy_.rounded_up_to ? asked : std::bit_ceil(std::max(asked, least_rounded_block)),
       request.memory, request.memory_type});
}

std::optional<MemoryBlock> Recycler::part_of_slab(const MemoryRequest& request) {
  const VkMemoryRequirements& asked = request.requirements;
  const VkDeviceSize bytes = (asked.size + large_page - 1) / large_page * large_page;
  if (request.memory != Memory::device || asked.size < large_page || bytes > policy_.slab ||
      asked.alignment > large_page)
    return std::nullopt;
  for (Shared& shared : shared_) {
    if (shared.type != request.memory_type) continue;
    if (const auto offset = shared.slab.take(bytes)) return MemoryBlock{shared.block.memory, *offset};
  }
  // Where memory is short, a slab's unused end might be what a job lacks.
  if (held_bytes_ - spare_bytes_ + policy_.slab > policy_.most_held) return std::nullopt;
  try {
    shared_.push_back({whole_block({policy_.slab, Memory::device, request.memory_type}), request.memory_type,
                       Slab(policy_.slab)});
  } catch (const Unsupported&) {
    return std::nullopt;
  }
  shared_.back().slab.take(bytes);
  return shared_.back().block;
}

MemoryBlock Recycler::whole_block(const Kind& kind) {
  const auto [first, end] = spare_.equal_range(kind);
  if (first == end) return ask_driver(kind);
  spare_bytes_ -= kind.bytes;
  return spare_.extract(std::prev(end)).mapped().block;
}

MemoryBlock Recycler::ask_driver(const Kind& kind) {
  make_room(kind.bytes);
  MemoryBlock block;
  try {
    block = allocate_block(*device_, kind.bytes, kind.memory, kind.type);
  } catch (const Error&) {
    if (spare_.empty()) throw;
    while (!spare_.empty()) free_oldest();
    return ask_driver(kind);
  }
  held_.emplace(block.memory, kind);
  held_bytes_ += kind.bytes;
  return block;
}

void Recycler::release(const MemoryBlock& block) noexcept {
  const auto shared =
      std::ranges::find(shared_, block.memory, [](const Shared& each) { return each.block.memory; });
  if (shared != shared_.end()) {
    shared->slab.give_back(block.offset);
    if (!shared->slab.empty()) return;
    shared_.erase(shared);
  }
  const Kind kind = held_.find(block.memory)->second;
  if (kind.bytes > policy_.largest_kept) return free(block);
  spare_.emplace(kind, Spare{{.memory = block.memory, .mapped = block.mapped}, releases_++});
  spare_bytes_ += kind.bytes;
  make_room(0);
}

void Recycler::make_room(VkDeviceSize bytes) noexcept {
  while (!spare_.empty() && (spare_bytes_ > policy_.most_spare || held_bytes_ + bytes > policy_.most_held ||
                             held_.size() >= most_blocks_))
    free_oldest();
}

void Recycler::free_oldest() noexcept {
  const auto oldest =
      std::ranges::min_element(spare_, {}, [](const auto& each) { return each.second.since; });
  spare_bytes_ -= oldest->first.bytes;
  free(spare_.extract(oldest).mapped().block);
}

void Recycler::free(const MemoryBlock& block) noexcept {
  held_bytes_ -= held_.extract(block.memory).mapped().bytes;
  device_->api().vkFreeMemory(device_->handle(), block.memory, nullptr);
}

}  // namespace rainbench::gpu
