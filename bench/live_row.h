#pragma once

#include <memory>

#include "bench/rows.h"
#include "bench/timing/frame_timer.h"
#include "passes/harness/frame_pool.h"

namespace rainbench::bench {

// A row whose kernel is on the device, ready to be timed.
struct LiveRow {
  RowSpec spec;
  Job job;
  reports::BenchmarkRow row;  // described, but not yet timed or judged
  std::unique_ptr<Prepared> kernel;
  std::unique_ptr<FrameTimer> timer;

  void close() {
    timer.reset();
    kernel.reset();
  }

  // A second kernel for the job, with buffers of its own.
  [[nodiscard]] std::unique_ptr<Prepared> prepare_another(gpu::Headless& gpu, std::size_t sets) const {
    std::unique_ptr<Prepared> twin = kernel ? kernel->twin(job, sets) : nullptr;
    return twin ? std::move(twin) : spec.pass->prepare(gpu, job, spec.variant, sets);
  }

  // All of what a timed batch draws over poison. At time 0 a clock has moved nothing, so unless the user
  // chose the moment, a pass that no reference of ours judges has a later frame below that.
  using LookAtRun = std::function<void(const Job&, const std::vector<Output>&)>;
  [[nodiscard]] Output picture(gpu::Headless& gpu, const LookAtRun& at_later = {}) const;

  // The device memory that kernels hold.
  [[nodiscard]] std::uint64_t bytes_in_use(const gpu::Headless& gpu) const {
    return gpu.device().state().allocated_bytes - (job.pool ? job.pool->idle_bytes() : 0);
  }
};

}  // namespace rainbench::bench
