#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/timing/clock.h"
#include "bench/timing/rotation.h"
#include "kernels/gpu/timestamps.h"
#include "kernels/headless/headless.h"
#include "passes/harness/pass.h"
#include "passes/harness/timestamp_check.h"
#include "reports/results/results.h"

namespace rainbench::bench {

// Times a prepared kernel with batches that are recorded once. All times are microseconds for one frame.
class FrameTimer {
 public:
  // With a `clock_fault` it uses the host's clock. Throws gpu::Unsupported for a frame that is too long for
  // one submission, which is the least that can be timed.
  FrameTimer(gpu::Headless& gpu, Prepared& kernel, std::size_t sets, std::optional<std::string> clock_fault);

  // Times another kernel for the same job, in batches like `model`'s. Its first sample is to be dropped.
  FrameTimer(const FrameTimer& model, Prepared& kernel);

  // The constructor sizes and records its batches with these two. A gate repeats them once the other side is
  // idle, and gives both sides one time. Batches `for_cpu` time do not depend on whether this process came to
  // trust its timestamps.
  double estimate_frame();
  void record_batches(double frame_us, bool for_cpu = false);

  // From now on.
  void use_host_clock(std::string fault);

  // Runs the next batch. A reading that cannot be true sets clock_fault() and changes to the host's clock.
  double sample();

  // Runs the next batch, and gives the CPU time that this process spent: on a software device, the frame's
  // cost without the waits for a core.
  double sample_cpu();

  // Poisons the outputs and runs the next batch. Returns the first and last set that it timed.
  std::vector<std::size_t> run_on_poison();

  // One stage for each shader, from a batch with a timestamp after every dispatch. A lone shader takes
  // `frame_us`. With the host's clock, several cannot be told apart and there are none.
  std::vector<reports::Stage> stages(double frame_us);

  [[nodiscard]] double host_time();
  [[nodiscard]] double batch_seconds() const { return frame_us_ * static_cast<double>(plan_.length()) / 1e6; }
  [[nodiscard]] const BatchPlan& plan() const { return plan_; }
  [[nodiscard]] const std::optional<std::string>& clock_fault() const { return clock_fault_; }

 private:
  struct TimedBatch {
    std::optional<gpu::Timestamps> timestamps;
    gpu::Batch commands;
  };

  void compile_and_list_shaders();
  [[nodiscard]] double batch_us() const;
  [[nodiscard]] BatchPlan allowed(const BatchPlan& plan) const;
  double pilot(std::size_t repeats);
  TimedBatch record(const BatchPlan& plan, std::size_t index);
  Reading run(const TimedBatch& batch);

  gpu::Headless* gpu_;
  Prepared* kernel_;
  std::optional<std::string> clock_fault_;
  std::vector<const gpu::Pipeline*> shaders_;  // in the order of their first dispatch
  std::size_t dispatches_ = 0;
  double frame_us_ = 0;  // the estimate that `plan_` is for
  BatchPlan plan_;
  std::vector<TimedBatch> ring_;
  std::size_t next_ = 0;
  std::vector<double> recording_us_;
};

}  // namespace rainbench::bench
