#include "bench/timing/rotation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rainbench::bench {
namespace {

constexpr std::uint64_t mebibyte = 1U << 20;

std::size_t repeats_to_fill(double duration_us, double frame_us, double most) {
  return static_cast<std::size_t>(std::clamp(std::ceil(duration_us / frame_us), 1.0, most));
}

}  // namespace

std::uint64_t cold_bytes(const gpu::DeviceInfo& device) { return (device.software() ? 32 : 512) * mebibyte; }

std::uint64_t memory_allowance(const gpu::DeviceInfo& device) {
  const std::uint64_t share = device.limits.usable_memory_bytes() / 3;
  return device.software() ? std::min(share, 384 * mebibyte) : share;
}

std::uint64_t touched_bytes(const Workload& workload) {
  return std::min(workload.set_bytes, workload.bytes_read + workload.bytes_written);
}

std::size_t cold_sets(const Workload& workload, const gpu::DeviceInfo& device, std::uint64_t scratch_bytes,
                      std::size_t times) {
  // Each set takes several allocations, which are slow, and of which a device may allow only 4096.
  constexpr std::uint64_t most_sets = 48;
  constexpr std::uint64_t fewest_sets = 3;
  const std::uint64_t touched = std::max<std::uint64_t>(touched_bytes(workload), 1);
  const std::uint64_t wanted =
      std::clamp((cold_bytes(device) + touched - 1) / touched, fewest_sets, most_sets);
  const std::uint64_t fitting =
      memory_allowance(device) / std::max<std::uint64_t>(workload.set_bytes + scratch_bytes, 1);
  return std::clamp<std::uint64_t>(fitting, 1, std::min(times * wanted, most_sets));
}

BatchPlan plan_batches(std::size_t sets, double frame_us, double batch_us, bool lead_in) {
  constexpr double lead_in_us = 50;
  // Beside a frame this long, the few microseconds that an idle device takes to start are lost.
  constexpr double long_frame_us = 5000;

  BatchPlan plan{.sets = sets, .repeats = repeats_to_fill(batch_us, frame_us, 1000)};
  if (lead_in && frame_us < long_frame_us) plan.lead_in = repeats_to_fill(lead_in_us, frame_us, 32);
  // Whole turns let one batch serve, and weigh the sets alike in every sample.
  if (2 * plan.length() > sets) plan.repeats += (sets - plan.length() % sets) % sets;
  plan.batches = sets / std::gcd(sets, plan.length());
  return plan;
}

BatchPlan each_set_once(BatchPlan plan) {
  const std::size_t usable = (plan.sets + 1) / 2;
  plan.lead_in = std::min(plan.lead_in, usable > 1 ? std::size_t{1} : 0);
  plan.repeats = std::min(plan.repeats, usable - plan.lead_in);
  plan.batches = 1;
  return plan;
}

}  // namespace rainbench::bench
