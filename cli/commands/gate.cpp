#include "runner/gate/gate.h"

#include "cli/commands/commands.h"

namespace rainbench::cli {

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
  const auto is_assignment = [](const std::string& text) {
    return text.find('=') != std::string::npos && text[0] != '='
               ? ""
               : "'" + text + "' is not of the form NAME=VALUE";
  };
  const char* const help = "An environment variable for the base, such as one that picks a driver";
  flags.texts({"--base-env", "NAME=VALUE", help}, gate.base_environment)->check(is_assignment);
  flags.texts({"--new-env", "NAME=VALUE", "The same for the new side"}, gate.new_environment)
      ->check(is_assignment);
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
