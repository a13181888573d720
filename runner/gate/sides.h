#pragma once

#include <array>
#include <map>
#include <optional>

#include "bench/tuning/tuner.h"
#include "kernels/tuning/tunables.h"
#include "reports/verdict/pictures.h"
#include "runner/worker/worker.h"

namespace rainbench {

struct SideFacts {
  bool software = false;
  std::string description;
  std::vector<std::string> rows;
  std::uint32_t method = 0;
  std::optional<reports::Context> context;            // a build before 0.2 gives none, and no evidence
  std::map<std::string, reports::Evidence> evidence;  // by row
};

// How alike the two sides' work must be.
struct Likeness {
  Bar pictures;  // the user's, for a pass that has no reference
  bool allow_different = false;
};

// The two sides as worker processes. They start, prepare and verify at once, but only one at a time is timed.
class WorkerSides : public bench::TunedSides {
 public:
  // Starts both. Throws Failure or InputError for a side that cannot start, as restart() and open() do.
  WorkerSides(WorkerLaunch base, WorkerLaunch changed, const Likeness& likeness = {});
  WorkerSides(const WorkerSides&) = delete;
  WorkerSides& operator=(const WorkerSides&) = delete;

  void restart() override { start(); }
  void open(const std::string& row, bool verify) override;
  double sample(bench::Side side) override;
  void tune(const kernels::Tuning& tuning) override { tuning_ = kernels::tuning_json(tuning); }

  // Each side measures its device to choose a suite, so from now on both are told which.
  void pin_suite(Suite suite);

  [[nodiscard]] const SideFacts& base() const { return facts_[0]; }
  [[nodiscard]] const SideFacts& changed() const { return facts_[1]; }
  [[nodiscard]] bool by_cpu_time() const { return by_cpu_time_; }
  [[nodiscard]] bool used_host_clock() const { return used_host_clock_; }

  // By row, what was timed only because differences are allowed.
  [[nodiscard]] const std::map<std::string, std::string>& differences() const { return differences_; }
  [[nodiscard]] const reports::PictureTally& pictures() const { return pictures_; }

 private:
  using Replies = std::array<protocol::Fields, 2>;

  void start();
  void verify_opened(const std::string& row, Replies& replies);
  std::string picture_difference(const std::string& row);
  void end_row_if_different(const std::string& row, reports::Change change, const std::string& difference);
  void record_equal_batches();
  void end_row_unless_ok(const Replies& replies);
  Replies ask_both(const protocol::Fields& request);
  Replies ask_in_turn(const protocol::Fields& request);

  std::array<WorkerLaunch, 2> launches_;
  Likeness likeness_;
  std::array<std::optional<Worker>, 2> workers_;
  std::array<SideFacts, 2> facts_;
  std::optional<std::string> tuning_;
  std::map<std::string, std::string> differences_;
  reports::PictureTally pictures_;
  bool by_cpu_time_ = false;
  bool used_host_clock_ = false;
};

}  // namespace rainbench
