#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/gpu/device_info.h"
#include "passes/harness/pass.h"

// How a row's repeats are laid over sets of buffers and batches.
namespace rainbench::bench {

// What a cold row's sets should total. Vulkan does not tell a cache's size; this is several times any GPU's.
std::uint64_t cold_bytes(const gpu::DeviceInfo& device);

// The device memory that we may take without crowding out the desktop, or the other side of a gate.
std::uint64_t memory_allowance(const gpu::DeviceInfo& device);

// The part of one set that a frame is sure to touch.
std::uint64_t touched_bytes(const Workload& workload);

// `scratch_bytes` are what the kernel holds for each set, beyond the workload's own. `times` is 2 for
// each_set_once().
std::size_t cold_sets(const Workload& workload, const gpu::DeviceInfo& device,
                      std::uint64_t scratch_bytes = 0, std::size_t times = 1);

// Batches run in a ring, and each goes on in the rotation where the one before stopped. So every set rests
// for a whole turn, also between batches.
struct BatchPlan {
  std::size_t sets = 1;
  std::size_t lead_in = 0;  // untimed repeats that have the device busy when the first timestamp falls
  std::size_t repeats = 1;
  std::size_t batches = 1;

  [[nodiscard]] std::size_t length() const { return lead_in + repeats; }
  [[nodiscard]] std::size_t batches_for_all_sets() const {
    return std::min(batches, (sets + length() - 1) / length());
  }
  [[nodiscard]] std::size_t set_at(std::size_t batch, std::size_t step) const {
    return (batch * length() + step) % sets;
  }
};

BatchPlan plan_batches(std::size_t sets, double frame_us, double batch_us, bool lead_in);

// For a kernel that overwrites its input, whose sets are all rewound before each batch. No set serves twice,
// and only the first half do: rewinding the others has driven them from the caches.
BatchPlan each_set_once(BatchPlan plan);

}  // namespace rainbench::bench
