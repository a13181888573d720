#include "runner/gate/gate.h"

#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

void environment_flag(Flags& flags, const char* name, const char* help, Words& environment) {
  const auto take = [name, &environment](const std::string& assignment) {
    if (assignment.find('=') == std::string::npos || assignment.front() == '=')
      throw InputError(fmt::format("{}: '{}' is not of the form NAME=VALUE", name, assignment));
    environment.push_back(assignment);
  };
  flags.add({name, "NAME=VALUE", help}, take).repeats();
}

}  // namespace

Exit gate_command(Flags& flags) {
  GateRequest gate;
  flags.heading("The two sides");
  flags.text({"--base", "EXE", "The rainbench to compare with; this one by default"}, gate.base_program);
  flags.text({"--base-shaders", "DIR", "Replacement shaders for the base; --shaders gives the new side's"},
             gate.base_shader_folder);
  flags.text({"--base-tuning", "FILE", "The base's tile shapes; --tuning gives the new side's"},
             gate.base_tuning_file);
  flags.texts({"--base-pass", "FILE", "The base's manifests, in place of those of --pass"},
              gate.base_manifests);
  environment_flag(flags, "--base-env",
                   "An environment variable for the base, such as one that picks a driver",
                   gate.base_environment);
  environment_flag(flags, "--new-env", "The same for the new side", gate.new_environment);
  flags.heading("Verdict");
  filter_flag(flags, gate.request);
  flags.parsed({"--threshold", "PERCENT", "The slow-down that fails (default 5%)"}, gate.threshold,
               reports::parse_threshold);
  flags.toggle("--strict", "Fail on a row that stays unsure", gate.strict);
  flags.toggle("--allow-different", "Time a row although the sides' parameters, inputs or pictures differ",
               gate.allow_different);
  flags.number({"--time-cap", "SECONDS", "When to stop measuring unsure rows again (default 60)"},
               gate.cap_seconds, 0, 86400);
  timeout_flag(flags, gate.request, "How long a side may stay silent before it counts as hung (default 120)");
  flags.text({"--out", "DIR", "Also write gate.md and gate.csv there"}, gate.out);
  row_flags(flags, gate.request);
  flags.parse();
  return run_gate(gate);
}

}  // namespace rainbench::cli
