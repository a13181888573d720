#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "conformance/soak/recipe.h"
#include "passes/harness/suite.h"

namespace rainbench::cli {

// What --soak or --job runs in place of the listed cases.
struct SoakPlan {
  double seconds = 0;
  std::optional<conformance::Recipe> job;
  SuiteOptions options;

  // One for each kernel.
  [[nodiscard]] std::vector<std::string> case_names() const;
};

FlagGroup soak_flags();

// Nothing without either flag. Refuses the flags that would have no effect beside them.
std::optional<SoakPlan> read_soak(const Arguments& arguments);

}  // namespace rainbench::cli
