#pragma once

#include "cli/shared_flags.h"

// Each declares its flags, parses them, and does the work. main/rainbench.cpp gives their names.
namespace rainbench::cli {

Exit suite_command(Flags& flags, Parts parts);  // run, conform and bench
Exit devices_command(Flags& flags);
Exit passes_command(Flags& flags);
Exit fit_command(Flags& flags);
Exit tune_command(Flags& flags);
Exit render_command(Flags& flags);
Exit export_command(Flags& flags);
Exit manifest_command(Flags& flags);
Exit check_command(Flags& flags);
Exit shaders_command(Flags& flags);
Exit compare_command(Flags& flags);
Exit gate_command(Flags& flags);
Exit history_command(Flags& flags);
Exit report_command(Flags& flags);

}  // namespace rainbench::cli
