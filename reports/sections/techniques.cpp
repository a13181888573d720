#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

constexpr const char* billboards = "billboards";

// The rows of each technique by rising count, all for one frame, variant and cache mode: the typical one
// among those that the most techniques share. Empty unless there are two to compare.
std::vector<Rows> rival_rows(const Results& results) {
  const Rows rivals = where(timed_rows(results), [](const BenchmarkRow& row) {
    return !row.technique.empty() && row.label.empty() && row.sweep.empty();
  });
  const auto by_technique = [](const Rows& rows) { return group_by(rows, &BenchmarkRow::technique); };
  const auto count = [&](const Rows& rows) { return by_technique(rows).size(); };
  // Billboards and a user's pass are a variant and a technique at once, and stand beside the others at their
  // best.
  const auto setting = [](BenchmarkRow row) {
    if (row.variant == billboards || row.variant == "own") row.variant = "tuned";
    return setting_of(row);
  };
  std::vector<Rows> techniques = by_technique(best_group(group_by(rivals, setting), count, 2));
  for (Rows& rows : techniques) std::ranges::sort(rows, {}, &BenchmarkRow::count);
  std::ranges::stable_partition(techniques, [](const Rows& rows) { return rows.back()->count > 0; });
  return techniques;
}

template <typename Figure>
Chart technique_chart(const std::vector<Rows>& techniques, const char* title, const Axis& y,
                      Figure BenchmarkRow::* figure) {
  Chart chart{.title = title, .y = y};
  Rows all;
  for (const Rows& rows : techniques) {
    Series series{rows[0]->technique, static_cast<int>(chart.series.size()),
                  rows.back()->count == 0 ? Stroke::level : Stroke::solid};
    for (const BenchmarkRow* row : rows) {
      const auto value = static_cast<double>(row->*figure);
      series.points.push_back({static_cast<double>(row->count), value,
                               fmt::format("{}: {}", row->name, y.format(value)), has_wrong_output(*row)});
      all.push_back(row);
    }
    chart.series.push_back(std::move(series));
  }
  chart.x = count_axis(all);
  return chart;
}

Chart in_view_chart(const Results& results, const std::vector<Rows>& techniques) {
  Chart chart{
      "Particles in view", "as the camera moves", {"camera speed, m/s (uneven steps)"}, {"particles"}};
  chart.series = curves_of(results, "in_view", [](const Curve&) { return true; });
  // The speeds stand evenly apart, since all that happens does so in the first tenth of their range.
  std::set<double> speeds;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      if (std::isfinite(point.x)) speeds.insert(point.x);
    }
  }
  for (const double speed : speeds)
    chart.x.ticks.push_back({static_cast<double>(chart.x.ticks.size()), fmt::format("{:g}", speed)});
  for (Series& series : chart.series) {
    // A technique keeps the colour that it has in the charts beside this one.
    const auto same =
        std::ranges::find(techniques, series.label, [](const Rows& rows) { return rows[0]->technique; });
    series.colour =
        static_cast<int>(same - techniques.begin()) + (same == techniques.end() ? series.colour : 0);
    for (Point& point : series.points) {
      point.tip = fmt::format("{}: {:.0f} at {:g} m/s", series.label, point.y, point.x);
      point.x = static_cast<double>(std::distance(speeds.begin(), speeds.lower_bound(point.x)));
    }
  }
  return chart;
}

}  // namespace

Section billboards_section(const Results& results) {
  const auto computed = [&](const BenchmarkRow& row) { return in_variant(results, row, "in-place"); };
  const BenchmarkRow* drawn = typical_row(where(timed_rows(results), [&](const BenchmarkRow& row) {
    return row.technique == billboards && computed(row) != nullptr;
  }));
  if (drawn == nullptr) return {};
  const BenchmarkRow& ours = *computed(*drawn);
  const TimeUnit unit{drawn->time, ours.time};
  const std::string line =
      fmt::format("Rain as billboards takes {}, {} times the {} of our compute rain in place ({}){}",
                  unit(drawn->time), format_number(drawn->time / ours.time), unit(ours.time), job_of(ours),
                  caution_suffix(caution_suffix(*drawn).empty() ? ours : *drawn));
  return {.blocks{Listing{Table{line}, {.on_page = false, .screen = if_narrow(results)}}, Text{line + '.'}}};
}

Section techniques_section(const Results& results) {
  const std::vector<Rows> techniques = rival_rows(results);
  const Axis time = time_axis(Scale::logarithmic);
  const Axis bytes = bytes_axis();
  const Box charts{"charts",
                   {technique_chart(techniques, "GPU time", time, &BenchmarkRow::time),
                    technique_chart(techniques, "Host time", time, &BenchmarkRow::host_time),
                    technique_chart(techniques, "Upload a frame", bytes, &BenchmarkRow::uploaded_bytes),
                    technique_chart(techniques, "GPU memory", bytes, &BenchmarkRow::memory_bytes),
                    in_view_chart(results, techniques)}};
  if (techniques.empty())
    return {"Techniques", "Rival ways to draw rain. The full suite also times them.", {charts}};

  const std::string setting = setting_of(*techniques[0][0]);
  Table table{"Ways to draw rain: " + setting,
              columns({"technique"}, {"count", "GPU time", "host time", "upload", "memory"})};
  for (const Rows& rows : techniques) {
    for (const BenchmarkRow* row : rows) {
      table.add_row(row->technique, row->count > 0 ? format_count(row->count) : "any", time_cell(*row),
                    time_cell(row->host_time), format_bytes(static_cast<double>(row->uploaded_bytes)),
                    format_bytes(static_cast<double>(row->memory_bytes)));
    }
  }
  return {"Techniques",
          fmt::format("Rival ways to draw rain ({}). One without particles is a level line.", setting),
          {charts, folded(table, {.in_terminal = false, .folded = true})}};
}

}  // namespace rainbench::reports
