#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "reports/html/sections.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/tables/findings.h"

namespace rainbench::reports {
namespace {

constexpr std::size_t most_failures_in_detail = 20;
constexpr std::size_t most_failures_in_table = 500;
constexpr double wetting_seconds = 25;
constexpr double drying_seconds = 8;

std::string failure_card(const CaseResult& result, Gallery& gallery) {
  std::string html = text_element("h3", "", fmt::format("{}: {}", status_name(result.status), result.name));
  html += text_element("p", "message", result.message);
  if (result.worst) html += text_element("p", "note", describe(*result.worst));
  for (const std::string& note : result.notes) html += text_element("p", "note", note);
  const std::string figures = gallery.figures(result.pictures, Fidelity::exact);
  if (!figures.empty()) html += figures + text_element("p", "note", error_picture_key);
  html += text_element("pre", "command", result.reproduce);
  html += folded("The driver's output", text_element("pre", "", result.driver_output));
  return block("card failure", html);
}

// Cases that are repeated give the same curve again.
std::vector<Series> curves_of(const Results& results, std::string_view chart,
                              const std::function<bool(const Curve&)>& wanted) {
  std::vector<Series> all;
  std::set<std::string> labels;
  for (const CaseResult& result : results.conformance) {
    for (const Curve& curve : result.curves) {
      if (curve.chart != chart || curve.y.empty() || !wanted(curve) || !labels.insert(curve.label).second)
        continue;
      Series series{curve.label, static_cast<int>(all.size())};
      for (std::size_t i = 0; i < std::min(curve.x.size(), curve.y.size()); ++i)
        series.points.push_back({curve.x[i], curve.y[i]});
      all.push_back(std::move(series));
    }
  }
  return all;
}

std::string wetness_chart(const Results& results, bool drying) {
  Chart chart{
      drying ? "Drying" : "Wetting",
      "wetness from 0 to 1",
      {"seconds"},
      {"wetness"},
      curves_of(results, "wetness", [&](const Curve& curve) { return (curve.y[0] > 0.5) == drying; })};
  if (chart.series.empty()) return {};
  const double seconds = drying ? drying_seconds : wetting_seconds;
  double end = seconds;
  for (const Series& series : chart.series) {
    if (!series.points.empty()) end = std::max(end, series.points.back().x);
  }
  const double last = drying ? 0 : 1;
  chart.series.push_back({fmt::format("target: {:g} s", seconds),
                          guide_colour,
                          Stroke::band,
                          {{0, 1 - last}, {seconds, last}, {end, last}}});
  return to_html(chart);
}

}  // namespace

Section failures_section(const Results& results, Gallery& gallery) {
  Table table = failure_table(results, most_failures_in_table);
  table.title.clear();
  std::string html = block("card index", to_html(table));
  const std::vector<CaseResult> failures = failures_of(results);
  for (std::size_t i = 0; i < std::min(failures.size(), most_failures_in_detail); ++i)
    html += failure_card(failures[i], gallery);
  const std::string lead = fmt::format("The first {} are shown in detail.", most_failures_in_detail);
  return {"Failures", failures.size() > most_failures_in_detail ? lead : "", html};
}

Section wetness_section(const Results& results) {
  return {"Wetness", "What the device computed, over the targets. Curves that agree hide one another.",
          block("charts", wetness_chart(results, false) + wetness_chart(results, true))};
}

std::string in_view_chart(const Results& results, const std::vector<Rows>& techniques) {
  Chart chart{"Particles in view",
              "as the camera moves",
              {"camera speed, m/s (uneven steps)"},
              {"particles"},
              curves_of(results, "in_view", [](const Curve&) { return true; })};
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
  return to_html(chart);
}

Section error_section(const Results& results) {
  std::vector<ChartBar> bars;
  for (const PassConformance& pass : conformance_by_pass(results)) {
    if (pass.worst == nullptr) continue;
    const double share = pass.worst->worst->share;
    bars.push_back({pass.pass, share, format_percent(share),
                    fmt::format("{} of {} passed", pass.passed, counted(pass.cases, "case")), 2,
                    !(share <= 1)});
  }
  Table table = conformance_table(results);
  table.title = "Cases by pass, with the worst of each";
  return {"Error",
          "Each pass's worst error as a share of its bound, which is derived for every value from Vulkan's "
          "precision rules. Over 100% fails.",
          block("card", bar_list(bars, 1)) + folded(table)};
}

}  // namespace rainbench::reports
