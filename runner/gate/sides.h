#pragma once

#include <array>

#include "bench/tuning/tuner.h"
#include "kernels/tuning/tunables.h"
#include "reports/verdict/pictures.h"
#include "runner/gate/tuning_json.h"
#include "runner/worker/worker.h"

namespace rainbench {

// A worker, and what it has said of itself and of its rows.
struct GateSide {
  Worker worker;
  bool software = false;
  std::string description;
  Words rows;
  std::uint32_t method = 0;
  bool times_stages = false;
  std::optional<reports::Context> context;            // a build before 0.2 gives none, and no evidence
  std::map<std::string, reports::Evidence> evidence;  // by row
};

// The two sides as worker processes. They start, prepare and verify at once, but only one at a time is timed.
class WorkerSides : public bench::TunedSides {
 public:
  // Starts both. Throws Failure or InputError for a side that cannot start, as restart() and open() do. The
  // user's `bar` is for the pictures of a pass that has no reference.
  WorkerSides(WorkerLaunch of_base, WorkerLaunch of_changed, const Bar& bar = {},
              bool allow_different = false);

  void restart() override;
  void open(const std::string& row, bool verify) override;
  double sample(bench::Side side) override;
  void tune(const kernels::Tuning& tuning) override { tuning_ = tuning_json(tuning); }

  // Times the stages of a row that has changed, and says which of them did. Empty if a side cannot tell.
  std::string moved_stages(const bench::GateRow& row);

  // Each side measures its device to choose a suite, so from now on both are told which.
  void pin_suite(Suite suite);

  GateSide base, changed;
  reports::PictureTally pictures;
  std::map<std::string, std::string> differences;  // by row: what was timed only because they are allowed
  bool by_cpu_time = false;
  bool used_host_clock = false;

 private:
  using Both = std::array<Outcome, 2>;  // the base's first

  void introduce();
  std::string picture_difference(const std::string& row);
  void record_equal_batches();
  Both ask_both(const Words& request);
  Outcome ask_one(GateSide& side, const Words& request);
  void end_row_unless_passed(const Outcome& of_base, const Outcome& of_changed);

  Bar bar_;
  bool allow_different_;
  std::optional<std::string> tuning_;
};

}  // namespace rainbench
