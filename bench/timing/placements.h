#pragma once

#include <vector>

#include "bench/live_row.h"
#include "bench/timing/sampler.h"

namespace rainbench::bench {

// Where a row's buffers land in memory moves its time by more than the noise of its samples, and no process
// can choose that. So the row is prepared several times over, side by side, and all are sampled in turn.
class Placements {
 public:
  // The first is the row's own. Adds as many as the policy wants and the device's memory allows.
  Placements(gpu::Headless& gpu, LiveRow& live, const SamplingPolicy& policy);

  // Sizes and records every batch anew.
  void record_batches();

  Series sample();

  [[nodiscard]] std::size_t count() const { return 1 + others_.size(); }

 private:
  struct Other {
    std::unique_ptr<Prepared> kernel;
    std::unique_ptr<FrameTimer> timer;
  };

  FrameTimer* first_;
  SamplingPolicy policy_;
  std::vector<Other> others_;
};

}  // namespace rainbench::bench
