#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

// Where a row lies along one of the things that a pass's time grows with.
struct Place {
  Tick tick;
  std::string others;  // what is held still meanwhile
};
using Placing = Place (*)(const BenchmarkRow&);

Place by_pixels(const BenchmarkRow& row) {
  const bool is_wide = row.width * std::uint64_t{9} == row.height * std::uint64_t{16};
  const std::string name = row.height == 2160   ? "4K"
                           : row.height == 4320 ? "8K"
                                                : fmt::format("{}p", row.height);
  const std::string others = job_of({.format = row.format, .count = row.count, .sweep = row.sweep});
  return {{pixels_of(row), is_wide ? name : size_of(row)}, others + ", " + row.cache};
}

Place by_count(const BenchmarkRow& row) {
  const Tick tick{static_cast<double>(row.count), format_count(row.count)};
  return {tick, join_filled({size_of(row), row.format, sweep_of(row), row.cache}, ", ")};
}

Axis growth_axis(const char* title, Placing place, const Rows& rows) {
  std::map<double, Tick> ticks;
  for (const BenchmarkRow* row : rows) {
    if (const Tick tick = place(*row).tick; tick.value > 0) ticks[tick.value] = tick;
  }
  return {title, Scale::logarithmic, {}, each(ticks, [](const auto& known) { return known.second; })};
}

// The typical series among the longest. Nothing if none has two points.
Chart growth_chart(const char* title, Placing place, const Rows& pass) {
  const auto length = [&](const Rows& rows) { return growth_axis(title, place, rows).ticks.size(); };
  const auto others = [&](const BenchmarkRow& row) { return place(row).others; };
  Rows rows = best_group(group_by(pass, others), length, 2);
  std::ranges::stable_sort(rows, {}, [&](const BenchmarkRow* row) { return place(*row).tick.value; });
  if (rows.empty()) return {};
  Chart chart{pass_title(*rows[0]), others(*rows[0]), growth_axis(title, place, rows),
              time_axis(Scale::logarithmic)};
  std::map<double, double> copies;
  std::map<double, double> at_peak;
  for (const Rows& variant : group_by(rows, &BenchmarkRow::variant)) {
    const std::string& name = variant[0]->variant;
    const bool in_place = name == "in-place" || name == "billboards";
    // One band cannot show two times at the peak rate, and that of a frame changed in place is shorter.
    const bool in_band = !in_place || variant.size() == rows.size();
    const int other_colour = name == "billboards" ? 3 : in_place ? 2 : 1;
    Series& series = chart.series.emplace_back(Series{name, name == "tuned" ? 0 : other_colour});
    for (const BenchmarkRow* row : variant) {
      const double x = place(*row).tick.value;
      series.points.push_back(point_of(*row, x, row->name));
      if (row->copy_ratio) copies[x] = row->time / *row->copy_ratio;
      if (row->floor_share && in_band) at_peak[x] = row->time * *row->floor_share;
    }
  }
  const auto add_guide = [&](const char* label, Stroke stroke, const std::map<double, double>& times) {
    if (times.empty()) return;
    Series& series = chart.series.emplace_back(Series{label, guide_colour, stroke});
    constexpr double least_time = 0.1;  // a few bytes would stretch the axis to picoseconds
    for (const auto& [x, time] : times) {
      if (time >= least_time) series.points.push_back({x, time});
    }
  };
  add_guide("copy", Stroke::dashed, copies);
  add_guide("at peak", Stroke::band, at_peak);
  return chart;
}

Blocks growth_charts(const char* title, Placing place, const Results& results) {
  Box charts{"charts"};
  for (const Rows& pass : group_by(where(timed_rows(results), std::not_fn(measures_peak)), pass_title))
    charts.blocks.emplace_back(growth_chart(title, place, pass));
  return {charts};
}

}  // namespace

Axis count_axis(const Rows& rows) { return growth_axis("count", by_count, rows); }

Section pixels_section(const Results& results) {
  return {"Against pixels",
          "Both axes are logarithmic. The dashed line is a plain copy of the same frame. The grey band is "
          "the time that the pass's own bytes would take at this device's peak rate.",
          growth_charts("pixels", by_pixels, results)};
}

Section counts_section(const Results& results) {
  return {
      "Against particles",
      "The count is of particles, or of players for a pass that steps players. Both axes are logarithmic.",
      growth_charts("count", by_count, results)};
}

}  // namespace rainbench::reports
