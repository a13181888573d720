#include "cli/commands/commands.h"
#include "runner/gate/gate.h"

namespace rainbench::cli {

Exit tune_command(Flags& flags) {
  Request request;
  std::string file = "tuning.json";
  std::optional<double> threshold;
  double search_seconds = 60;
  flags.heading("Search");
  flags.text({"--out", "FILE", "Where the shapes go (default tuning.json)"}, file);
  filter_flag(flags, request);
  flags.parsed({"--threshold", "PERCENT",
                "The least gain, and the most loss on another row (default 1%; 5% on a software device)"},
               threshold, reports::parse_threshold);
  flags.number(
      {"--time-cap", "SECONDS", "For trying shapes, which leaves out confirming the winners (default 60)"},
      search_seconds, 1, 86400);
  timeout_flag(flags, request);
  device_flags(flags, request, true);
  input_flags(flags, request);
  parameter_flags(flags, request);
  suite_flags(flags, request, true);
  axis_flags(flags, request, true);
  flags.parse();
  return run_tuning(request, file, threshold, search_seconds);
}

}  // namespace rainbench::cli
