#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "kernels/gpu/device_state.h"
#include "support/temporarily.h"

namespace rainbench::gpu {

// Which parts of one allocation are taken.
class Slab {
 public:
  explicit Slab(std::uint64_t bytes) : bytes_(bytes) {}

  // The offset of the first gap that fits, if any does.
  std::optional<std::uint64_t> take(std::uint64_t bytes) {
    std::uint64_t gap = 0;
    for (const auto& [start, end] : taken_) {
      if (start - gap >= bytes) break;
      gap = end;
    }
    if (bytes_ - gap < bytes) return std::nullopt;
    taken_.emplace(gap, gap + bytes);
    return gap;
  }

  void give_back(std::uint64_t offset) { taken_.erase(offset); }
  [[nodiscard]] bool empty() const { return taken_.empty(); }

 private:
  std::uint64_t bytes_;
  std::map<std::uint64_t, std::uint64_t> taken_;  // from each start to its end
};

// Keeps blocks of memory for the next job. Asking a GPU's driver for them takes longer than most jobs do, and
// holds up every other process that asks.
class Recycler : public Allocator {
 public:
  struct Policy {
    VkDeviceSize rounded_up_to = 0;  // blocks up to this size are rounded up, so that they fit more jobs
    VkDeviceSize largest_kept = UINT64_MAX;
    VkDeviceSize most_spare = UINT64_MAX;
    VkDeviceSize most_held = UINT64_MAX;  // with what is lent
    VkDeviceSize slab = 0;                // large buffers and images share blocks of this size
  };

  // For small jobs, each of another size.
  static Policy small_blocks();

  // For timed work. A slab gives out whole pages, and anything smaller has a block of exactly its size, so
  // each lies in pages of the size that the driver would have chosen.
  static Policy large_jobs(VkDeviceSize most_held);

  explicit Recycler(Device& device);
  Recycler(const Recycler&) = delete;
  Recycler& operator=(const Recycler&) = delete;
  ~Recycler() override;

  // While the result lives, the device's new buffers and images get their memory from the recycler.
  [[nodiscard]] Temporarily<Allocator*> serve(const Policy& policy) {
    policy_ = policy;
    return {device_->state().handles.allocator, this};
  }
  [[nodiscard]] bool serves() const { return device_->handles().allocator == this; }

  MemoryBlock allocate(const MemoryRequest& request) override;
  void release(const MemoryBlock& block) noexcept override;

 private:
  struct Kind {
    VkDeviceSize bytes;
    Memory memory;
    std::uint32_t type;

    auto operator<=>(const Kind&) const = default;
  };

  struct Spare {
    MemoryBlock block;
    std::uint64_t since;
  };

  struct Shared {
    MemoryBlock block;
    std::uint32_t type;
    Slab slab;
  };

  std::optional<MemoryBlock> part_of_slab(const MemoryRequest& request);
  MemoryBlock whole_block(const Kind& kind);
  MemoryBlock ask_driver(const Kind& kind);
  void make_room(VkDeviceSize bytes) noexcept;
  void free_oldest() noexcept;
  void free(const MemoryBlock& block) noexcept;

  Device* device_;
  std::size_t most_blocks_;
  Policy policy_;
  std::map<VkDeviceMemory, Kind> held_;
  std::multimap<Kind, Spare> spare_;  // of one kind, the oldest first
  std::vector<Shared> shared_;
  VkDeviceSize held_bytes_ = 0;
  VkDeviceSize spare_bytes_ = 0;
  std::uint64_t releases_ = 0;
};

}  // namespace rainbench::gpu
