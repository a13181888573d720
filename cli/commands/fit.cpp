#include "cli/suite/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/axes.h"
#include "bench/empty_sky.h"
#include "cli/commands/commands.h"
#include "cli/flags/budget.h"
#include "cli/flags/own_passes.h"
#include "cli/flags/shared.h"
#include "cli/suite/run_suite.h"
#include "reference/params/names.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

bench::RowSpec row_to_fit(const Pass& pass, const bench::Options& options) {
  std::vector<bench::RowSpec> rows = bench::plan_rows(options);
  std::erase_if(rows, [&](const bench::RowSpec& row) { return row.pass != &pass; });
  const auto usual =
      std::ranges::find(rows, bench::suite_axes(options.suite.suite).usual_count, &bench::RowSpec::count);
  return usual != rows.end() ? *usual : rows.at(0);
}

// A manifest's number may fill a shader's integer.
bool takes_only_whole(const bench::RowSpec& row, const std::string& parameter, double lowest) {
  try {
    row.pass->workload(overridden(row.settings, {{parameter, fmt::format("{}", lowest + 0.5)}}), *row.size,
                       row.format);
    return false;
  } catch (const InputError&) {
    return lowest == std::floor(lowest);
  }
}

bench::SearchRange heights(const bench::RowSpec& row, const std::vector<std::string>& ends) {
  if (!row.size)
    throw InputError(fmt::format("--vary: {} draws no frame, so it has no size", row.pass->name));
  const auto height = [](const std::string& size) { return static_cast<double>(parse_extent(size).height); };
  return ends.empty() ? bench::SearchRange{90, 4320, true}
                      : bench::SearchRange{height(ends[0]), height(ends[1]), true};
}

bench::SearchRange values(const bench::RowSpec& row, const std::string& name,
                          const std::vector<std::string>& ends) {
  const std::vector<Parameter> all = row.pass->parameters({});
  const std::vector<std::string> reached = row.reached_by(name);
  if (reached.empty()) {
    std::vector<std::string> known{FitPlan::size};
    for (const Parameter& parameter : all) known.push_back(parameter.name);
    throw_unknown("parameter", name, known);
  }
  if (reached.size() > 1) throw InputError(fmt::format("--vary: {} may be {}", name, join(reached, " or ")));
  const Parameter& parameter = *std::ranges::find(all, reached[0], &Parameter::name);
  const bool whole = parameter.kind == ParameterKind::whole;
  if (parameter.components > 1 || (!whole && parameter.kind != ParameterKind::real))
    throw InputError(
        fmt::format("--vary: {} is not one number in a range; 'bench --sweep' can list its values", name));
  const bool added = row.pass->is_own && (row.pass->implements == nullptr ||
                                          std::ranges::count(row.pass->implements->parameters({}),
                                                             parameter.name, &Parameter::name) == 0);
  if (ends.empty()) {
    if (added)
      throw InputError(
          fmt::format("--vary: a manifest gives {} no range, so it needs --range LOW,HIGH", name));
    return {parameter.min, parameter.max, whole};
  }
  for (const std::string& end : ends) row.pass->parameters({{parameter.name, end}});
  const double lowest = parse_number(ends[0], "--range");
  return {lowest, parse_number(ends[1], "--range"),
          whole || (added && takes_only_whole(row, parameter.name, lowest))};
}

Exit fit(const Arguments& given) {
  const Pass& pass = find_pass(*given.text("PASS"));
  Arguments arguments = given.with("--suite", {"full"});
  const std::string own_size =
      to_string(Sources(read_source_files(given)).own_size().value_or(parse_extent("1080p")));
  const Settings unless_given{{"--size", own_size},
                              {"--format", "rgba16f"},
                              {"--variant", pass.usual()},
                              {"--cache", "cold"},
                              {"--out", "rainbench-fit"}};
  for (const auto& [flag, value] : unless_given) {
    if (!given.has(flag)) arguments = arguments.with(flag, {value});
  }
  for (const char* flag : {"--size", "--format", "--variant", "--cache"}) {
    if (given.list(flag).size() > 1) throw InputError(fmt::format("{}: fit takes one value", flag));
  }
  static_cast<void>(arguments.choice("--variant", pass.variants()));

  const bench::Options options = read_bench(arguments, false);
  check_settings(pass, options.suite.settings);
  FitPlan plan{
      .row = row_to_fit(pass, options), .parameter = *given.text("--vary"), .config = read_config(given)};
  const std::vector<std::string> ends = given.list("--range");
  if (!ends.empty() && ends.size() != 2) throw InputError("--range is not of the form LOW,HIGH");
  plan.range =
      plan.parameter == FitPlan::size ? heights(plan.row, ends) : values(plan.row, plan.parameter, ends);
  if (plan.range.lowest >= plan.range.highest) throw InputError("--range: LOW must be below HIGH");
  if (plan.row.play) check_not_cued(plan.parameter, plan.row.play->cues, "--vary");
  const auto [lowest, highest, whole] = plan.range;
  if (std::max(plan.sky_at(lowest), plan.sky_at(highest)) == bench::Sky::empty &&
      bench::sky_of(plan.row, plan.config.settings) != bench::Sky::in_sight)
    bench::refuse_empty_sky(plan.row_at(plan.sky_at(highest) == bench::Sky::empty ? highest : lowest));
  reports::Context named;
  name_run(given, named);
  plan.budget = parse_budget_time(*given.text("--budget"), "--budget", named);

  // As `bench` of that row, held to that budget, so that all is checked in the same way.
  const std::string row = exact_pattern(plan.row.name());
  return run_suite(arguments.with("--filter", {row})
                       .with("--budget", {fmt::format("{}={}", row, *given.text("--budget"))}),
                   {.rows = true}, plan);
}

}  // namespace

Command fit_command() {
  FlagGroup over_time = over_time_flags();
  std::erase_if(over_time.flags, [](const Flag& flag) { return flag.name == "--sustain"; });
  return {
      .name = "fit",
      .summary = "Find the largest value of a parameter that fits a budget",
      .groups = {{"Search",
                  {{.name = "PASS", .help = "One of those that 'rainbench passes' lists", .required = true},
                   {"--budget", "TIME", "As 0.5ms, or as 3% of a frame", false, true},
                   {"--vary", "NAME", "A parameter that is one number, or size", false, true},
                   {"--range", "LOW,HIGH", "Default: all that the parameter takes, or 160x90,8k"},
                   {"--out", "DIR", "Where fit.json and the report go (default rainbench-fit)"},
                   timeout_flag()}},
                 {"Row",
                  {{"--size", "WxH", "Or 720p, 1080p, 1440p, 4k, 8k (default: that of --input, or 1080p)"},
                   {"--format", format_names("|"), "How the frame is stored (default rgba16f)"},
                   {"--variant", "NAME", "Default: tuned"},
                   {"--cache", "cold|hot", "Default: cold"}}},
                 over_time,
                 naming_flags(),
                 own_flags(),
                 device_flags(),
                 source_flags(),
                 settings_flags()},
      .examples = {"rainbench fit frame --size 1440p --budget 0.5ms --vary rain.count",
                   "rainbench fit frame --config game.json --refresh 90 --budget 5% --vary size"},
      .run = fit};
}

}  // namespace rainbench::cli
