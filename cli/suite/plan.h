#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/flags/soak.h"
#include "cli/suite/budget.h"
#include "cli/suite/expectations.h"
#include "cli/suite/fit.h"

namespace rainbench::cli {

// Which parts of the main job a command does.
struct Parts {
  bool cases = false;
  bool rows = false;
  bool pictures = false;
};

// All that `run`, `conform` or `bench` is going to do.
struct Plan {
  reports::Context context;
  std::vector<std::string> cases;
  std::vector<std::string> rows;
  std::vector<std::string> rows_and_ceilings;
  std::set<std::string> played_rows;  // that time the timeline
  std::vector<std::string> pictures;  // "lens/picture"
  Expectations expectations;
  std::vector<BudgetRule> budgets;
  std::optional<FitPlan> fit;
  std::uint32_t repeats = 1;
  std::uint32_t jobs = 1;  // for cases
  bool fail_fast = false;
  double timeout_seconds = 0;
  // The flags that decide what a name means, with the suite spelt out; those that rows add; the
  // expectations'.
  std::vector<std::string> job_words;
  std::vector<std::string> axis_words;
  std::vector<std::string> expectation_words;
  std::optional<SoakPlan> soak;
  std::vector<std::string> words_beside_job;  // the flags that a soak's job does not hold

  // Its pictures go below `out`.
  [[nodiscard]] WorkerLaunch worker(const std::filesystem::path& out) const;
  // A shell command that runs one name again by itself. `task` is the request that ran it.
  [[nodiscard]] std::string reproducing_command(std::string_view task, const Attempt& outcome) const;
};

Flag timeout_flag();
std::vector<FlagGroup> suite_command_flags(Parts parts);

// Refuses bad input before it starts the child that names the device.
Plan make_plan(const Arguments& arguments, Parts parts);

}  // namespace rainbench::cli
