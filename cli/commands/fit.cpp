#include "cli/commands/commands.h"
#include "reference/params/names.h"
#include "runner/run/run.h"

namespace rainbench::cli {

Exit fit_command(Flags& flags) {
  Request request{.suite = Suite::full, .parts{.rows = true}, .fit = FitRequest(), .out = "rainbench-fit"};
  FitRequest& fit = *request.fit;
  SuiteOptions& suite = request.options.suite;
  std::string budget;
  std::optional<bench::Cache> cache;
  flags.heading("Search");
  flags.text(pass_argument, fit.pass)->required();
  flags.text({"--budget", "TIME", "As 0.5ms, or as 3% of a frame"}, budget)->required();
  flags.text({"--vary", "NAME", "A parameter that is one number, or size"}, fit.parameter)->required();
  flags.once({"--range", "LOW,HIGH", "Default: all that the parameter takes, or 160x90,8k"},
             [&](const std::string& text) { fit.range = split(text, ','); });
  flags.text({"--out", "DIR", "Where fit.json and the report go (default rainbench-fit)"}, request.out);
  timeout_flag(flags, request);
  flags.heading("Row");
  flags.once(one_size, [&](const std::string& text) { suite.sizes = {parse_extent(text)}; });
  flags.once(one_format(), [&](const std::string& text) { suite.formats = {parse_format(text)}; });
  flags.once({"--variant", "NAME", "Default: tuned"},
             [&](const std::string& text) { suite.variants = {text}; });
  flags.choice<bench::Cache>({"--cache", "cold|hot", "Default: cold"}, cache, {"cold", "hot"});
  over_time_flags(flags, request, false);
  report_flags(flags, request);
  own_pass_flags(flags, request);
  device_flags(flags, request);
  input_flags(flags, request);
  parameter_flags(flags, request);
  flags.parse();

  if (!fit.range.empty() && fit.range.size() != 2) throw InputError("--range is not of the form LOW,HIGH");
  if (cache) request.options.caches = {*cache};
  fit.budget = parse_budget_time(budget, "--budget", {.refresh = request.refresh});
  return run_request(request);
}

}  // namespace rainbench::cli
