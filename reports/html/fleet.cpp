#include <fmt/core.h>

#include <algorithm>

#include "reports/html/sections.h"
#include "reports/results/units.h"
#include "reports/tables/fleet.h"
#include "reports/tables/shaders.h"
#include "reports/tables/timing.h"

namespace rainbench::reports {
namespace {

// The commit, with the shaders where only they tell two runs apart.
std::string build_tick(const Context& context, const History& history) {
  constexpr std::size_t short_commit = 7;
  constexpr std::size_t short_hash = 4;
  const bool ambiguous = std::ranges::any_of(history, [&](const Results* run) {
    return run->context.commit == context.commit && run->context.shader_hash != context.shader_hash;
  });
  return context.commit.substr(0, short_commit) +
         (ambiguous ? "/" + context.shader_hash.substr(0, short_hash) : "");
}

std::string trend_chart(const History& history, const RowAcrossRuns& pass) {
  Chart chart{pass_title(*pass.lead),
              fmt::format("{}, {}", mode_of(*pass.lead), job_of(*pass.lead)),
              {"commit, by date of run"},
              time_axis(Scale::zoomed),
              {Series{"", 0}}};
  for (std::size_t i = 0; i < history.size(); ++i) {
    const Context& context = history[i]->context;
    const auto x = static_cast<double>(i);
    chart.x.ticks.push_back(
        {x, context.commit.empty() ? std::to_string(i + 1) : build_tick(context, history)});
    const BenchmarkRow* row = pass.rows[i];
    if (row == nullptr) continue;
    chart.series[0].points.push_back(
        {x, row->time,
         fmt::format("{}, shaders {}, {}: {} {}", context.commit, context.shader_hash, context.date,
                     time_cell(*row).text, interval_of(*row)),
         has_wrong_output(*row)});
    chart.series.push_back({"", guide_colour, Stroke::solid, {{x, row->time_low}, {x, row->time_high}}});
  }
  return to_html(chart);
}

}  // namespace

Section devices_section(const std::vector<const Results*>& latest) {
  if (latest.size() < 2) return {};
  std::string cards;
  for (const RowAcrossRuns& pass : typical_across(latest)) {
    std::vector<Bar> bars;
    for (std::size_t i = 0; i < latest.size(); ++i) {
      const BenchmarkRow* row = pass.rows[i];
      if (row == nullptr) continue;
      bars.push_back({device_title(*latest[i], latest), row->time, time_cell(*row).text, "",
                      static_cast<int>(i), has_wrong_output(*row)});
    }
    const std::string caption =
        text_element("strong", "", pass_title(*pass.lead)) +
        text_element("span", "", fmt::format("{}, {}", mode_of(*pass.lead), job_of(*pass.lead)));
    cards += fmt::format(R"(<figure class="card compact"><figcaption>{}</figcaption>{}</figure>)", caption,
                         bar_list(bars));
  }
  Table table = devices_table(latest, rows_across(latest));
  table.title = "Every row, side by side";
  return {"Devices", "The latest run of each device, on the rows that they share. Shorter is faster.",
          block("charts", cards) + folded(table)};
}

Section compilers_section(const std::vector<Results>& runs) {
  std::string cards;
  for (const Table& table : shaders_side_by_side(runs)) cards += block("card", to_html(table));
  return {"Compilers", "What each driver says of the shaders that it compiled. None of this is a time.",
          cards};
}

Section trend_section(const std::vector<History>& histories) {
  std::string html;
  for (const History& history : histories) {
    if (history.size() < 2) continue;
    std::string charts;
    for (const RowAcrossRuns& pass : typical_across(history)) charts += trend_chart(history, pass);
    if (charts.empty()) continue;
    html += text_element("h3", "", device_label(history.back()->context.device));
    html += block("charts", charts) + folded(trend_table(history));
  }
  return {"Trend", "Each run's time with its 95% interval. The time axes do not start at zero.", html};
}

}  // namespace rainbench::reports
