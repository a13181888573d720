#pragma once

#include <filesystem>
#include <map>

#include "runner/plan/plan.h"
#include "runner/run/journal.h"
#include "runner/worker/worker.h"

namespace rainbench {

// Carries out a plan: runs each task, runs surprises again, and journals the conclusions.
class Scheduler {
 public:
  Scheduler(const Plan& plan, const std::filesystem::path& folder);

  void run();

  // What has finished, even if run() threw.
  [[nodiscard]] reports::Results results() const;

  // As expectations, these would let the same results pass.
  [[nodiscard]] ExpectedStatuses failures() const;

 private:
  void soak();
  void fit();
  Tasks unskipped(const Tasks& tasks);  // the others are entered as skipped
  void run_rounds(const std::string& label, const Tasks& tasks, std::uint32_t repeats, std::uint32_t jobs);
  void run_round(const std::string& label, const Tasks& tasks, std::uint32_t jobs);
  // Enters it, prints it after `place`, and stops a run that is to fail fast.
  void report(const Outcome& outcome, const std::string& place);
  reports::Status enter(const Outcome& outcome);

  const Plan* plan_;
  const Expectations* expectations_;
  WorkerLaunch launch_;
  Journal journal_;
  std::map<std::string, std::vector<Outcome>> outcomes_;  // by name
  bool stopped_early_ = false;
};

}  // namespace rainbench
