#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "reports/html/sections.h"
#include "reports/results/groups.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/tables/techniques.h"
#include "reports/tables/timing.h"
#include "reports/verdict/verdict.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

using RowMeasure = double (*)(const BenchmarkRow&);

double count_of(const BenchmarkRow& row) { return static_cast<double>(row.count); }

std::string size_tick(const BenchmarkRow& row) {
  if (row.width * std::uint64_t{9} != row.height * std::uint64_t{16}) return size_of(row);
  return row.height == 2160 ? "4K" : row.height == 4320 ? "8K" : fmt::format("{}p", row.height);
}

// One of the things that a pass's time grows with.
struct GrowthAxis {
  std::string title;
  RowMeasure measure;
  std::string (*tick)(const BenchmarkRow&);
  std::string (*others)(const BenchmarkRow&);  // what is held still meanwhile
};

GrowthAxis pixel_sweep() {
  return {"pixels", pixels_of, size_tick, [](const BenchmarkRow& row) {
            return job_of({.format = row.format, .count = row.count, .sweep = row.sweep}) + ", " + row.cache;
          }};
}

GrowthAxis count_sweep() {
  return {"count", count_of, [](const BenchmarkRow& row) { return format_count(row.count); },
          [](const BenchmarkRow& row) {
            const std::string frame =
                job_of({.width = row.width, .height = row.height, .format = row.format, .sweep = row.sweep});
            return frame.empty() ? row.cache : fmt::format("{}, {}", frame, row.cache);
          }};
}

Axis sweep_axis(const GrowthAxis& sweep, const Rows& rows) {
  std::map<double, std::string> labels;
  for (const BenchmarkRow* row : rows) {
    if (sweep.measure(*row) > 0) labels[sweep.measure(*row)] = sweep.tick(*row);
  }
  Axis axis{sweep.title, Scale::logarithmic};
  for (const auto& [value, label] : labels) axis.ticks.push_back({value, label});
  return axis;
}

// The rows of one pass along a sweep: the typical series among the longest. Empty if none has two points.
Rows longest_sweep(const GrowthAxis& sweep, const Rows& pass) {
  const auto length = [&](const Rows& rows) { return sweep_axis(sweep, rows).ticks.size(); };
  Rows rows = best_group(group_by(pass, sweep.others), length, 2);
  std::ranges::stable_sort(rows, {}, [&](const BenchmarkRow* row) { return sweep.measure(*row); });
  return rows;
}

std::string sweep_chart(const GrowthAxis& sweep, const Rows& pass) {
  const Rows rows = longest_sweep(sweep, pass);
  if (rows.empty()) return {};
  Chart chart{pass_title(*rows[0]), sweep.others(*rows[0]), sweep_axis(sweep, rows),
              time_axis(Scale::logarithmic)};
  std::map<double, double> copies;
  std::map<double, double> floors;
  for (const Rows& variant : group_by(rows, [](const BenchmarkRow& row) { return row.variant; })) {
    const std::string& name = variant[0]->variant;
    const bool in_place = name == "in-place";
    // One band cannot show two floors, and that of a frame changed in place is lower.
    const bool shows_floor = !in_place || variant.size() == rows.size();
    const int other_colour = in_place ? 2 : 1;
    Series& series = chart.series.emplace_back(Series{name, name == "tuned" ? 0 : other_colour});
    for (const BenchmarkRow* row : variant) {
      const double x = sweep.measure(*row);
      series.points.push_back({x, row->time,
                               fmt::format("{}: {} {}", row->name, time_cell(*row).text, interval_of(*row)),
                               has_wrong_output(*row)});
      if (row->copy_ratio) copies[x] = row->time / *row->copy_ratio;
      if (row->floor_share && shows_floor) floors[x] = row->time * *row->floor_share;
    }
  }
  const auto add_guide = [&](const char* label, Stroke stroke, const std::map<double, double>& times) {
    if (times.empty()) return;
    Series& series = chart.series.emplace_back(Series{label, guide_colour, stroke});
    constexpr double least_time = 0.1;  // the floor of a few bytes would stretch the axis to picoseconds
    for (const auto& [x, time] : times) {
      if (time >= least_time) series.points.push_back({x, time});
    }
  };
  add_guide("copy", Stroke::dashed, copies);
  add_guide("at peak", Stroke::band, floors);
  return to_html(chart);
}

std::string sweep_charts(const GrowthAxis& sweep, const Results& results) {
  const Rows rows = where(timed_rows(results), [](const BenchmarkRow& row) { return !is_ceiling(row); });
  std::string html;
  for (const Rows& pass : group_by(rows, pass_title)) html += sweep_chart(sweep, pass);
  return block("charts", html);
}

std::string technique_chart(const std::vector<Rows>& techniques, const char* title, const Axis& y,
                            RowMeasure measure) {
  Rows all;
  for (const Rows& rows : techniques) all.insert(all.end(), rows.begin(), rows.end());
  Chart chart{title, "", sweep_axis(count_sweep(), all), y};
  for (const Rows& rows : techniques) {
    Series series{rows[0]->technique, static_cast<int>(chart.series.size()),
                  rows.back()->count == 0 ? Stroke::level : Stroke::solid};
    for (const BenchmarkRow* row : rows) {
      series.points.push_back({count_of(*row), measure(*row),
                               fmt::format("{}: {}", row->name, y.format(measure(*row))),
                               has_wrong_output(*row)});
    }
    chart.series.push_back(std::move(series));
  }
  return to_html(chart);
}

ChartBar cost_bar(const BenchmarkRow& row, const Context& context) {
  const std::string extent =
      is_one_frames_work(row)
          ? fmt::format("{} of {}", format_percent(row.time / frame_time(context)), refresh_of(context))
          : fmt::format("{} {} in all", row.items, row.item_name);
  std::vector<std::string> remarks{caution_of(row).text, extent, job_of(row),
                                   mode_of(row) == "tuned cold" ? "" : mode_of(row)};
  std::erase(remarks, "");
  return {pass_title(row),
          row.time,
          format_number(row.time / 1e3) + " ms",
          join(remarks, " · "),
          is_ceiling(row) ? guide_colour : 0,
          !fault_of(row).empty()};
}

// "2 ms" for "2.00 ms": the ticks of an axis are round.
std::string without_trailing_zeros(const std::string& figure) {
  const std::size_t unit = figure.find(' ');
  return fmt::format("{:g}{}", std::strtod(figure.c_str(), nullptr), figure.substr(unit));
}

}  // namespace

Axis time_axis(Scale scale) {
  return {"time", scale, [](double time) { return without_trailing_zeros(format_time(time)); }};
}

Section cost_section(const Results& results) {
  std::vector<ChartBar> framed;
  std::vector<ChartBar> others;  // they draw no frame, and may dwarf the rest
  for (const BenchmarkRow* row : where(typical_rows(results), is_cost))
    (row->width > 0 ? framed : others).push_back(cost_bar(*row, results.context));
  Table table = cost_table(results);
  table.title = "With intervals, ratios to the copy and shares of the peak rate";
  return {"Cost",
          fmt::format(
              "The time of each pass, from its tuned kernel with a cold cache where the run has that row. "
              "A frame at {} lasts {}.",
              refresh_of(results.context), format_time(frame_time(results.context))),
          block("card", bar_list(framed)) + block("card", bar_list(others)) + folded(table)};
}

Section pixels_section(const Results& results) {
  return {"Against pixels",
          "Both axes are logarithmic. The dashed line is a plain copy of the same frame. The grey band is "
          "the time that the pass's own bytes would take at this device's peak rate.",
          sweep_charts(pixel_sweep(), results)};
}

Section counts_section(const Results& results) {
  return {
      "Against particles",
      "The count is of particles, or of players for a pass that steps players. Both axes are logarithmic.",
      sweep_charts(count_sweep(), results)};
}

Section tuning_section(const Results& results) {
  std::vector<ChartBar> bars;
  for (const BenchmarkRow* row : typical_rows(results)) {
    const BenchmarkRow* plain = in_variant(results, *row, "plain");
    if (plain == nullptr || plain == row) continue;
    bars.push_back({pass_title(*row), 1 - row->time / plain->time,
                    format_number(plain->time / row->time) + "×",
                    fmt::format("{} plain, {} tuned", time_cell(*plain).text, time_cell(*row).text), 0,
                    has_wrong_output(*row) || has_wrong_output(*plain)});
  }
  return {"Plain against tuned",
          "How many times as fast the tuned kernel is as the one that reads like its formula. The bar is the "
          "share of the time that it saves.",
          block("card", bar_list(bars, 1))};
}

Section techniques_section(const Results& results) {
  const std::vector<Rows> techniques = rival_rows(results);
  const Axis time = time_axis(Scale::logarithmic);
  const Axis bytes{"bytes",
                   Scale::logarithmic,
                   [](double size) { return without_trailing_zeros(format_bytes(size)); },
                   {},
                   2};
  std::string charts =
      technique_chart(techniques, "GPU time", time, [](const BenchmarkRow& row) { return row.time; });
  charts +=
      technique_chart(techniques, "Host time", time, [](const BenchmarkRow& row) { return row.host_time; });
  charts += technique_chart(techniques, "Upload a frame", bytes,
                            [](const BenchmarkRow& row) { return static_cast<double>(row.uploaded_bytes); });
  charts += technique_chart(techniques, "GPU memory", bytes,
                            [](const BenchmarkRow& row) { return static_cast<double>(row.memory_bytes); });
  charts += in_view_chart(results, techniques);
  const std::string lead =
      techniques.empty() ? "Rival ways to draw rain. The full suite also times them."
                         : fmt::format("Rival ways to draw rain ({}). One without particles is a level line.",
                                       setting_of(*techniques[0][0]));
  return {"Techniques", lead, block("charts", charts) + folded(technique_table(results))};
}

}  // namespace rainbench::reports
