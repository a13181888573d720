#include "runner/plan/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reference/params/names.h"
#include "support/text.h"

namespace rainbench {
namespace {

// The options give at most one value on each axis.
bench::RowSpec row_to_fit(const Pass& pass, bench::Options options, const Sources& sources) {
  SuiteOptions& suite = options.suite;
  if (suite.sizes.empty()) suite.sizes = {sources.own_size().value_or(parse_extent("1080p"))};
  if (suite.formats.empty()) suite.formats = {Format::rgba16f};
  if (suite.variants.empty()) suite.variants = {pass.usual()};
  if (options.caches.empty()) options.caches = {bench::Cache::cold};
  if (std::ranges::count(pass.variants(), suite.variants[0]) == 0)
    throw_unknown("--variant", suite.variants[0], pass.variants());
  check_settings(pass, suite.settings);
  std::vector<bench::RowSpec> rows = bench::plan_rows(options);
  std::erase_if(rows, [&](const bench::RowSpec& row) { return row.pass != &pass; });
  const auto usual =
      std::ranges::find(rows, bench::suite_axes(suite.suite).usual_count, &bench::RowSpec::count);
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
  const bool added =
      row.pass->is_own && parameter.help.empty();  // by the manifest, which tells nothing of it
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

}  // namespace

std::string FitPlan::text_of(double value) const {
  return parameter == size ? to_string(*row_at(value).size) : fmt::format("{}", value);
}

bench::RowSpec FitPlan::row_at(double value) const {
  if (parameter != size) return row.at(parameter, row.reached_by(parameter), fmt::format("{}", value));
  bench::RowSpec resized = row;
  const double width =
      std::clamp<double>(std::round(value * row.size->width / row.size->height), 1, max_side);
  resized.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(value)};
  return resized;
}

std::string FitPlan::config_of(const reports::BenchmarkRow& answer) const {
  // A row has a count and defaults of its own, which `render` would not know.
  const auto qualified = [&](const std::string& name) {
    return name.find('.') == std::string::npos ? fmt::format("{}.{}", row.pass->name, name) : name;
  };
  Settings given;
  for (const auto& [name, value] : row.settings) {
    if (!settings_for(*row.pass, config.settings).contains(name) || name == row.pass->rows.count)
      given[qualified(name)] = value;
  }
  if (parameter != size) {
    // A bare name would also replace what the user gave for other passes.
    const bool replaces = overridden(config.settings, {{parameter, ""}}).size() <= config.settings.size();
    const std::string name = replaces ? qualified(row.reached_by(parameter).front()) : parameter;
    given = overridden(given, {{name, answer.fit->value}});
  }
  return config_json({overridden(config.settings, given), config.timeline});
}

FitPlan plan_fit(const Request& request, const Sources& sources) {
  const FitRequest& asked = *request.fit;
  FitPlan plan{.row = row_to_fit(find_pass(asked.pass), request.options, sources),
               .parameter = asked.parameter,
               .budget = asked.budget,
               .config = request.config};
  plan.range = plan.parameter == FitPlan::size ? heights(plan.row, asked.range)
                                               : values(plan.row, plan.parameter, asked.range);
  const auto [lowest, highest, whole] = plan.range;
  if (lowest >= highest) throw InputError("--range: LOW must be below HIGH");
  if (plan.row.play) check_not_set_at_start(plan.parameter, plan.row.play->entries, "--vary");
  if (std::max(plan.sky_at(lowest), plan.sky_at(highest)) == bench::Sky::empty &&
      bench::sky_of(plan.row, plan.config.settings) != bench::Sky::in_sight)
    bench::refuse_empty_sky(plan.row_at(plan.sky_at(highest) == bench::Sky::empty ? highest : lowest));
  return plan;
}

}  // namespace rainbench
