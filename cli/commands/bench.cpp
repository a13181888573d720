#include "cli/commands/commands.h"
#include "cli/suite/run_suite.h"

namespace rainbench::cli {

Command bench_command() {
  static constexpr Parts parts{.rows = true};
  return {.name = "bench",
          .summary = "Time the kernels",
          .groups = suite_command_flags(parts),
          .examples = {"rainbench bench --filter '^lens/' --size 1080p,4k",
                       "rainbench bench --filter '^rain/' --count 2^18,2^20 --variant tuned --cache cold",
                       "rainbench bench --filter '^lens/tuned' --size 1080p --sweep wetness=0.25,0.5,1",
                       "rainbench bench --size 4k --filter '^frame/tuned' --budget 'frame.*cold=0.5ms'"},
          .run = [](const Arguments& arguments) { return run_suite(arguments, parts); }};
}

}  // namespace rainbench::cli
