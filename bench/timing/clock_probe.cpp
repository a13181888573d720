#include "bench/timing/clock_probe.h"

#include <algorithm>
#include <cmath>

namespace rainbench::bench {
namespace {

constexpr std::uint32_t pilot_laps = 1024;

}  // namespace

ClockProbe::ClockProbe(gpu::Headless& gpu)
    : gpu_(&gpu),
      sink_(gpu.device(), 4),
      timestamps_(gpu.device(), 2),
      laps_(pilot_laps),
      batch_(record(laps_)),
      no_laps_(record(0)),
      filler_(record(0)) {
  // At the clock of an idle device, which may be a fifth of its best.
  constexpr double wanted_us = 3000;
  constexpr double most_laps = 49152;
  laps_ = static_cast<std::uint32_t>(std::clamp(pilot_laps * wanted_us / time(batch_), 16.0, most_laps));
  batch_ = record(laps_);
  // Each of the caller's submissions may have to wait for one.
  filler_ = record(laps_ / 4);
}

gpu::Batch ClockProbe::record(std::uint32_t laps) {
  constexpr std::uint32_t invocations = 8192;  // a subgroup or two for each core of a large GPU
  return gpu_->record([&](gpu::Recorder& recorder) {
    timestamps_.reset(recorder);
    timestamps_.mark(recorder);
    recorder.dispatch(gpu_->device().pipeline("ceiling_clock"), {gpu::storage(sink_)}, laps, {invocations});
    timestamps_.mark(recorder);
  });
}

double ClockProbe::time(const gpu::Batch& batch) {
  // Another program's work can only add time.
  double shortest_ns = HUGE_VAL;
  for (int attempt = 0; attempt < 3; ++attempt) {
    gpu_->run(batch);
    shortest_ns = std::min(shortest_ns, timestamps_.intervals_ns().front());
  }
  return shortest_ns / 1000;
}

double ClockProbe::lap_time() {
  const double whole = time(batch_);
  // A launch that seems to take longer than this was interrupted.
  const double launch = std::min(time(no_laps_), whole / 100);
  return (whole - launch) / laps_;
}

Background ClockProbe::keep_busy() {
  return Background([this] {
    try {
      gpu_->run(filler_);
      return true;
    } catch (const gpu::Error&) {
      return false;  // the caller's next submission meets the same fault, and reports it
    }
  });
}

}  // namespace rainbench::bench
