#include "bench/timing/heater.h"

#include <algorithm>
#include <cmath>

#include "bench/timing/sampler.h"

namespace rainbench::bench {
namespace {

constexpr std::uint32_t pilot_burst_laps = 32;

}  // namespace

Heater::Heater(gpu::Headless& gpu) : gpu_(&gpu), sink_(gpu.device(), 4), burst_(record(pilot_burst_laps)) {
  constexpr double wanted_seconds = 0.02;
  double pilot_seconds = HUGE_VAL;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double start = steady_seconds();
    burst();
    pilot_seconds = std::min(pilot_seconds, steady_seconds() - start);
  }
  burst_ = record(static_cast<std::uint32_t>(std::ceil(pilot_burst_laps * wanted_seconds / pilot_seconds)));
}

gpu::Batch Heater::record(std::uint32_t laps) {
  constexpr std::uint32_t invocations = 1U << 20;  // several times what a large GPU holds
  return gpu_->record([&](gpu::Recorder& recorder) {
    recorder.dispatch(gpu_->device().pipeline("ceiling_heat"), {gpu::storage(sink_)}, laps, {invocations});
  });
}

}  // namespace rainbench::bench
