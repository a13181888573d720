#include "cli/commands/commands.h"
#include "cli/suite/run_suite.h"

namespace rainbench::cli {

Command run_command() {
  static constexpr Parts parts{.cases = true, .rows = true, .pictures = true};
  return {.name = "run",
          .summary = "The main job: check and time every pass, and write a report",
          .groups = suite_command_flags(parts),
          .examples = {"rainbench run", "rainbench run --input frame.png --require-gpu --out results",
                       "rainbench run --suite quick --filter '^lens/'"},
          .run = [](const Arguments& arguments) { return run_suite(arguments, parts); }};
}

}  // namespace rainbench::cli
