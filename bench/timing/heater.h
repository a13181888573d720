#pragma once

#include "kernels/headless/headless.h"

namespace rainbench::bench {

// Arithmetic on the whole GPU, which warms the chip as a game would.
class Heater {
 public:
  // Sizes its bursts for the device's present speed.
  explicit Heater(gpu::Headless& gpu);

  // About 20 ms.
  void burst() { gpu_->run(burst_); }

 private:
  gpu::Batch record(std::uint32_t laps);

  gpu::Headless* gpu_;
  gpu::Buffer sink_;
  gpu::Batch burst_;
};

}  // namespace rainbench::bench
