#include "cli/commands/commands.h"

namespace rainbench::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(run_command());
  commands.push_back(devices_command());
  commands.push_back(passes_command());
  commands.push_back(conform_command());
  commands.push_back(bench_command());
  commands.push_back(render_command());
  commands.push_back(export_command());
  commands.push_back(check_command());
  commands.push_back(compare_command());
  commands.push_back(gate_command());
  commands.push_back(report_command());
  commands.push_back(worker_command());
  return commands;
}

}  // namespace rainbench::cli
