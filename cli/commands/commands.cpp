#include "cli/commands/commands.h"

namespace rainbench::cli {

std::vector<Command> all_commands() {
  return {run_command(),     devices_command(), passes_command(), conform_command(), bench_command(),
          fit_command(),     tune_command(),    render_command(), export_command(),  check_command(),
          shaders_command(), compare_command(), gate_command(),   report_command(),  worker_command()};
}

}  // namespace rainbench::cli
