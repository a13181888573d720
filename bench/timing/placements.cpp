#include "bench/timing/placements.h"

namespace rainbench::bench {

Placements::Placements(gpu::Headless& gpu, LiveRow& live, const SamplingPolicy& policy)
    : first_(live.timer.get()), policy_(policy) {
  // The host's clock is too coarse to tell placements apart.
  if (first_->clock_fault()) return;
  const std::uint64_t bytes_each = live.bytes_in_use(gpu);
  const double turn_seconds = (1 + samples_per_turn) * first_->batch_seconds();
  const double start = steady_seconds();
  while (count() < policy.placements && (count() + 1) * bytes_each <= memory_allowance(gpu.info()) &&
         steady_seconds() - start + static_cast<double>(count()) * turn_seconds <
             policy.placing_cap_seconds) {
    try {
      Other other{live.prepare_another(gpu, first_->plan().sets)};
      other.timer = std::make_unique<FrameTimer>(*first_, *other.kernel);
      others_.push_back(std::move(other));
    } catch (const gpu::Unsupported&) {
      return;  // other programs hold the rest of the memory
    }
  }
}

void Placements::record_batches() {
  const double frame_us = first_->estimate_frame();
  first_->record_batches(frame_us);
  for (const Other& other : others_) other.timer->record_batches(frame_us);
}

Series Placements::sample() {
  const bool by_timestamps = !first_->clock_fault();
  const auto timer = [&](std::size_t index) { return index == 0 ? first_ : others_[index - 1].timer.get(); };
  Series series =
      collect_samples(policy_, count(), [&](std::size_t index) { return timer(index)->sample(); });

  // Samples by two clocks must not mix, so a change of clock starts over.
  for (const Other& other : others_) {
    const std::optional<std::string>& fault = other.timer->clock_fault();
    if (fault && !first_->clock_fault()) first_->use_host_clock(*fault);
  }
  if (!by_timestamps || !first_->clock_fault()) return series;
  others_.clear();
  return sample();
}

}  // namespace rainbench::bench
