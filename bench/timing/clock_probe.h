#pragma once

#include "kernels/gpu/timestamps.h"
#include "kernels/headless/headless.h"
#include "support/background.h"

namespace rainbench::bench {

// A fixed piece of arithmetic, about a millisecond long. It reads the shader clock, and keeps it up.
class ClockProbe {
 public:
  // Needs timestamps that can be trusted.
  explicit ClockProbe(gpu::Headless& gpu);

  // Microseconds for one lap of the work, which is the same in every process. Not while keep_busy() lasts.
  double lap_time();

  // Runs the work over and over, between the caller's own submissions, until the result is destroyed.
  [[nodiscard]] Background keep_busy();

 private:
  gpu::Batch record(std::uint32_t laps);
  double time(const gpu::Batch& batch);

  gpu::Headless* gpu_;
  gpu::Buffer sink_;
  gpu::Timestamps timestamps_;
  std::uint32_t laps_;
  gpu::Batch batch_;
  gpu::Batch no_laps_;
  gpu::Batch filler_;
};

}  // namespace rainbench::bench
