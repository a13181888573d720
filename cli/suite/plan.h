#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/suite/budget.h"
#include "cli/suite/expectations.h"

namespace rainbench::cli {

// Which parts of the main job a command does.
struct Parts {
  bool cases = false;
  bool rows = false;
  bool pictures = false;
};

// One kind of work, by the name that the worker command knows it under.
namespace task {
inline constexpr std::string_view cases = "cases";
inline constexpr std::string_view rows = "rows";
inline constexpr std::string_view pictures = "pictures";
}  // namespace task

// All that `run`, `conform` or `bench` is going to do.
struct Plan {
  reports::Context context;
  std::vector<std::string> cases;
  std::vector<std::string> rows;
  std::vector<std::string> rows_and_ceilings;
  std::vector<std::string> pictures;  // "lens/picture"
  Expectations expectations;
  std::vector<BudgetRule> budgets;
  std::uint32_t repeats = 1;
  bool fail_fast = false;
};

std::vector<FlagGroup> suite_command_flags(Parts parts);

// Refuses bad input before it starts the child that names the device.
Plan make_plan(const Arguments& arguments, Parts parts);

Worker worker_for(const Arguments& arguments, const std::string& suite, std::string_view task,
                  const std::filesystem::path& out);

// A shell command that runs one name again by itself.
std::string reproducing_command(const Arguments& arguments, const std::string& suite, std::string_view task,
                                const Attempt& outcome);

}  // namespace rainbench::cli
