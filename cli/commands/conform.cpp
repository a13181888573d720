#include "cli/commands/commands.h"
#include "cli/suite/run_suite.h"

namespace rainbench::cli {

Command conform_command() {
  static constexpr Parts parts{.cases = true};
  return {.name = "conform",
          .summary = "Check the kernels against the CPU reference",
          .groups = suite_command_flags(parts),
          .examples = {"rainbench conform --filter '^rain/' --validate",
                       "rainbench conform --expect failures.csv --shard 1/4",
                       "rainbench conform --suite full --seed 7 --list",
                       "rainbench conform --soak 60 --seed 7 --fail-fast"},
          .run = [](const Arguments& arguments) { return run_suite(arguments, parts); }};
}

}  // namespace rainbench::cli
