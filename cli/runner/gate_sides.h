#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "bench/tuning/tuner.h"
#include "cli/runner/link.h"

namespace rainbench::cli {

struct SideFacts {
  bool software = false;
  std::string description;
  std::vector<std::string> rows;
  std::uint32_t method = 1;  // the latest that it knows
};

// The two sides as worker processes. They start, prepare and verify at once, but only one at a time is timed.
class WorkerSides : public bench::TunedSides {
 public:
  // Starts both. Throws Failure or InputError for a side that cannot start, as restart() and open() do.
  WorkerSides(WorkerLaunch base, WorkerLaunch changed);
  WorkerSides(const WorkerSides&) = delete;
  WorkerSides& operator=(const WorkerSides&) = delete;

  void restart() override { start(); }
  void open(const std::string& row, bool verify) override;
  double sample(bench::Side side) override;
  void tune(const kernels::Tuning& tuning) override { tuning_ = kernels::tuning_json(tuning); }

  [[nodiscard]] const SideFacts& facts(bench::Side side) const {
    return facts_[static_cast<std::size_t>(side)];
  }
  // Both sides time by the latest method that both know.
  [[nodiscard]] std::uint32_t method() const { return std::min(facts_[0].method, facts_[1].method); }
  [[nodiscard]] bool by_cpu_time() const { return by_cpu_time_; }
  // Says which of the new side's changed shaders have run.
  [[nodiscard]] const reports::Context& seen() const { return seen_; }
  [[nodiscard]] bool used_host_clock() const { return used_host_clock_; }

 private:
  using Replies = std::array<protocol::Fields, 2>;

  void start();
  void record_equal_batches();
  void end_row_unless_ok(const Replies& replies);
  Replies ask_both(const protocol::Fields& request);
  Replies ask_in_turn(const protocol::Fields& request);

  std::array<WorkerLaunch, 2> launches_;
  std::array<std::optional<WorkerLink>, 2> links_;
  std::array<SideFacts, 2> facts_;
  reports::Context seen_;
  std::optional<std::string> tuning_;
  bool by_cpu_time_ = false;
  bool used_host_clock_ = false;
};

}  // namespace rainbench::cli
