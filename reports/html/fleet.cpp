#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "reports/html/sections.h"
#include "reports/results/units.h"
#include "reports/tables/budget.h"
#include "reports/tables/fleet.h"
#include "reports/tables/shaders.h"
#include "reports/tables/summary.h"
#include "reports/tables/timing.h"

namespace rainbench::reports {
namespace {

// The commit, with the shaders where only they tell two runs apart.
std::string build_tick(const Context& context, const History& history) {
  constexpr std::size_t short_commit = 7;
  constexpr std::size_t short_hash = 4;
  const bool ambiguous = std::ranges::any_of(history, [&](const Results* run) {
    return run->context.commit == context.commit && shaders_label(run->context) != shaders_label(context);
  });
  return context.commit.substr(0, short_commit) + (ambiguous ? "/" + shaders_label(context, short_hash) : "");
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
         fmt::format("{}, shaders {}, {}: {} {}", context.commit, shaders_label(context), context.date,
                     time_cell(*row).text, interval_of(*row)),
         has_wrong_output(*row)});
    chart.series.push_back({"", guide_colour, Stroke::solid, {{x, row->time_low}, {x, row->time_high}}});
  }
  return to_html(chart);
}

}  // namespace

std::string fleet_card(const std::vector<const Results*>& latest) {
  if (latest.size() < 2) return {};
  std::vector<ChartBar> bars;
  for (const Results* run : latest) {
    const BenchmarkRow* row = deciding_row(*run);
    if (row == nullptr || !row->budget) continue;
    const double share = row->time_at_most() / row->budget->limit;
    bars.push_back({device_title(*run, latest), share, format_percent(share), against_budget(*row), 0,
                    !fault_of(*row).empty()});
  }
  Table table = fleet_table(latest);
  const std::string title = std::exchange(table.title, {});
  table.notes.emplace_back(
      "Each device has its own size and refresh rate. The last two columns take out the size, and the speed "
      "of "
      "its memory.");
  return block("card fleet", text_element("h2", "", title) + bar_list(bars, 1) + to_html(table));
}

Section devices_section(const std::vector<const Results*>& latest) {
  if (latest.size() < 2) return {};
  std::string cards;
  for (const RowAcrossRuns& pass : passes_across(latest)) {
    std::vector<ChartBar> bars;
    double full = 0;  // set by the GPUs, whose bars would vanish beside a software device's
    for (std::size_t i = 0; i < latest.size(); ++i) {
      const BenchmarkRow* row = pass.rows[i];
      if (row == nullptr || row->width == 0) continue;
      bars.push_back(
          {device_title(*latest[i], latest), row->time / pixels_of(*row), per_megapixel(*row),
           fmt::format("{} at {}{}", time_cell(*row).text, job_of(*row),
                       row->copy_ratio ? fmt::format("; {} × copy", format_number(*row->copy_ratio)) : ""),
           static_cast<int>(i), has_wrong_output(*row)});
      if (!is_software(latest[i]->context.device)) full = std::max(full, 1.5 * bars.back().length);
    }
    if (bars.size() < 2) continue;
    const std::string caption =
        text_element("strong", "", pass_title(*pass.lead)) + text_element("span", "", "time a megapixel");
    cards += fmt::format(R"(<figure class="card compact"><figcaption>{}</figcaption>{}</figure>)", caption,
                         bar_list(bars, full));
  }
  Table table = devices_table(latest, shared_rows(rows_across(latest), latest));
  table.title = "The rows that devices share, side by side";
  return {"Devices",
          "Each pass on each device, at a size that they share or else at its own. Shorter is faster, and a "
          "bar that fills its track may be cut off. The cost of particles follows their count more than the "
          "pixels.",
          block("charts", cards) + folded(passes_table(latest)) + folded(table)};
}

Section compilers_section(const std::vector<Results>& runs) {
  std::string cards;
  for (const Table& table : shaders_side_by_side(runs)) cards += folded_if_long(table);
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
    html += text_element("h3", "", run_title(history.back()->context));
    html += block("charts", charts) + folded(trend_table(history));
  }
  return {"Trend", "Each run's time with its 95% interval. The time axes do not start at zero.", html};
}

}  // namespace rainbench::reports
