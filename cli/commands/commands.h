#pragma once

#include <vector>

#include "cli/command.h"

namespace rainbench::cli {

Command run_command();
Command devices_command();
Command passes_command();
Command conform_command();
Command bench_command();
Command fit_command();
Command tune_command();
Command render_command();
Command export_command();
Command check_command();
Command shaders_command();
Command compare_command();
Command gate_command();
Command report_command();
Command worker_command();

// In the order of --help.
std::vector<Command> all_commands();

}  // namespace rainbench::cli
