#pragma once

#include <functional>
#include <future>
#include <optional>
#include <variant>

#include "bench/live_row.h"
#include "bench/timing/clock_probe.h"
#include "bench/timing/clock_watch.h"

namespace rainbench::bench {

// Stored in each row. It rises when the way that rows are timed changes, and a build knows only this one.
inline constexpr std::uint32_t timing_method = 4;

// Prepares, measures and verifies rows on one device.
class RowRunner {
 public:
  RowRunner(gpu::Headless& gpu, const SuiteOptions& options, Sources& sources);
  RowRunner(const RowRunner&) = delete;
  RowRunner& operator=(const RowRunner&) = delete;

  // These two throw gpu::Unsupported, or InputError for a job that the pass refuses.
  LiveRow open(const RowSpec& spec);
  reports::BenchmarkRow measure(const RowSpec& spec);

  // Called between the steps of a row that is long on purpose, to tell it from one that hangs. A sustained
  // row is given as it would stand if the run were interrupted now.
  std::function<void(const reports::BenchmarkRow* so_far)> alive = [](const reports::BenchmarkRow*) {};

  // As measure(), but says why there is no measurement. Only a lost device throws, and an empty sky that no
  // sweep asked for.
  std::variant<reports::BenchmarkRow, reports::UnmeasuredRow> attempt(const RowSpec& spec);

  // Runs `work`, and says why its row has no measurement if it throws. A lost device passes through.
  std::optional<reports::UnmeasuredRow> failure_of(const RowSpec& spec, const std::function<void()>& work);

  // Starts the row's reference on other threads, unless that needs the kernel's output.
  void look_ahead(const LiveRow& live);
  // Judges what the timed batches write, and sets the row's status, error share and message.
  void verify(LiveRow& live);

  // A GPU slows down while the host works, unless it has work too. The methods above see to that themselves.
  [[nodiscard]] Background keep_busy() { return probe_ ? probe_->keep_busy() : Background(); }
  void await_full_speed();

 private:
  void time(LiveRow& live);
  using Completion = std::function<reports::BenchmarkRow(reports::BenchmarkRow)>;
  reports::BenchmarkRow measure_frame(const RowSpec& spec, const Completion& complete = std::identity{});
  reports::BenchmarkRow measure_timeline(const RowSpec& spec);

  gpu::Headless* gpu_;
  const SuiteOptions* options_;
  Sources* sources_;
  std::shared_ptr<FramePool> pool_;  // of the latest row
  std::optional<std::string> clock_fault_;
  std::optional<ClockProbe> probe_;  // with the watch, on a GPU whose timestamps work
  std::optional<ClockWatch> watch_;
  std::optional<RowSpec> known_;                        // rows of one job share its reference
  std::shared_future<std::vector<Expected>> expected_;  // of `known_`
};

}  // namespace rainbench::bench
