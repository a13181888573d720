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

  // At time 0 a clock has moved nothing. So unless the user chose the moment, a pass that no reference of
  // ours judges is also drawn later.
  struct Later {
    Job job;
    std::vector<Output> outputs;
  };
  [[nodiscard]] std::optional<Later> draw_later(gpu::Headless& gpu) const;

  // All of a set's output, and the later frame below that. A pass that could have a clock, and has none,
  // shows the same frame again, so that an edit which adds or removes one still compares.
  [[nodiscard]] Output picture(std::size_t set, const std::optional<Later>& later) const;

  // The device memory that kernels hold.
  [[nodiscard]] std::uint64_t bytes_in_use(const gpu::Headless& gpu) const {
    return gpu.device().state().allocated_bytes - (job.pool ? job.pool->idle_bytes() : 0);
  }
};

}  // namespace rainbench::bench
