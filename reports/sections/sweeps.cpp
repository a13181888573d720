#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

// None for a word or a vector.
std::optional<double> swept_number(const std::string& value) {
  const bool power = value.starts_with("2^");
  const char* const digits = value.c_str() + (power ? 2 : 0);
  char* end = nullptr;
  const double number = std::strtod(digits, &end);
  if (end == digits || *end != '\0' || !std::isfinite(number)) return std::nullopt;
  return power ? std::exp2(number) : number;
}

// Rows that differ only in their sweep. Each line follows `name`, with the other swept values held still.
Chart swept_chart(const Rows& rows, const std::string& name) {
  std::map<std::string, double> places;
  const bool numeric = std::ranges::all_of(
      rows, [&](const BenchmarkRow* row) { return swept_number(row->sweep.at(name)).has_value(); });
  for (const BenchmarkRow* row : rows) {
    const std::string& value = row->sweep.at(name);
    places.try_emplace(value, numeric ? *swept_number(value) : static_cast<double>(places.size()));
  }
  Chart chart{
      fmt::format("{} against {}", pass_title(*rows[0]), name), "", {name}, time_axis(Scale::from_zero)};
  for (const auto& [value, place] : places) chart.x.ticks.push_back({place, value});
  std::ranges::sort(chart.x.ticks, {}, &Tick::value);
  const double least = chart.x.ticks.front().value;
  if (least > 0 && chart.x.ticks.back().value > 10 * least) chart.x.scale = Scale::logarithmic;

  const auto others = [&](const BenchmarkRow& row) {
    BenchmarkRow rest{.sweep = row.sweep};
    rest.sweep.erase(name);
    return sweep_of(rest);
  };
  const std::vector<Rows> lines = group_by(rows, others);
  constexpr std::size_t most_lines = 8;  // as there are colours
  const std::size_t shown = std::min(lines.size(), most_lines);
  for (std::size_t i = 0; i < shown; ++i) {
    const Rows& line = lines[i * (lines.size() - 1) / std::max<std::size_t>(shown - 1, 1)];
    Series& series = chart.series.emplace_back(Series{others(*line[0]), static_cast<int>(i)});
    for (const BenchmarkRow* row : line)
      series.points.push_back(point_of(*row, places.at(row->sweep.at(name)), sweep_of(*row)));
    std::ranges::sort(series.points, {}, &Point::x);
  }
  chart.subtitle = setting_of(*rows[0]);
  if (shown < lines.size()) chart.subtitle += fmt::format("; {} of {} lines", shown, lines.size());
  add_budget_line(chart, *rows[0]);
  return chart;
}

// A row's name up to its sweep, and the names that are swept.
std::string sweep_family(const BenchmarkRow& row) {
  std::string key = row.name.substr(0, row.name.rfind('/', row.name.find('=')));
  for (const auto& [name, value] : row.sweep) key += fmt::format(" {}", name);
  return key;
}

}  // namespace

Section sweeps_section(const Results& results) {
  // A fit has a card of its own.
  const Rows swept =
      where(timed_rows(results), [](const BenchmarkRow& row) { return !row.sweep.empty() && !row.fit; });
  Blocks blocks;
  for (const Rows& pass : group_by(swept, pass_title)) {
    Box typical{"charts"};
    Box others{"charts"};
    const BenchmarkRow* lead = typical_row(pass);
    for (const Rows& rows : group_by(pass, sweep_family)) {
      if (rows.size() < 2) continue;
      for (const auto& [name, value] : rows[0]->sweep)
        (std::ranges::count(rows, lead) > 0 ? typical : others).blocks.emplace_back(swept_chart(rows, name));
    }
    blocks.emplace_back(Box{"swept", {typical, pictures_of(pass, results)}});
    blocks.emplace_back(
        Fold{pass_title(*lead) + " at other sizes, formats, variants and cache modes", {others}});
  }
  return {"Sweeps", "What each value costs, and how it looks. Click a picture to enlarge it.", blocks};
}

}  // namespace rainbench::reports
