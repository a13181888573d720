#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

// The case whose error is the largest share of its bound; null if none has one.
const CaseResult* worst_of(const std::vector<const CaseResult*>& cases) {
  const CaseResult* worst = nullptr;
  for (const CaseResult* result : cases) {
    if (!result->worst) continue;
    const double share = result->worst->share;
    if (worst == nullptr || std::isnan(share) || share > worst->worst->share) worst = result;
  }
  return worst;
}

Chart wetness_chart(const Results& results, bool drying) {
  constexpr double wetting_seconds = 25, drying_seconds = 8;
  const double seconds = drying ? drying_seconds : wetting_seconds;
  Chart chart{drying ? "Drying" : "Wetting", "wetness from 0 to 1", {"seconds"}, {"wetness"}};
  chart.series =
      curves_of(results, "wetness", [&](const Curve& curve) { return (curve.y[0] > 0.5) == drying; });
  if (chart.series.empty()) return {};
  double end = seconds;
  for (const Series& series : chart.series) {
    if (!series.points.empty()) end = std::max(end, series.points.back().x);
  }
  const double last = drying ? 0 : 1;
  const std::vector<Point> target{{0, 1 - last}, {seconds, last}, {end, last}};
  chart.series.push_back({fmt::format("target: {:g} s", seconds), guide_colour, Stroke::band, target});
  return chart;
}

}  // namespace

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

Section wetness_section(const Results& results) {
  return {"Wetness",
          "What the device computed, over the targets. Curves that agree hide one another.",
          {Box{"charts", {wetness_chart(results, false), wetness_chart(results, true)}}}};
}

Section error_section(const Results& results) {
  Table table{"Conformance",
              columns({"pass"}, {"cases", "passed", "failed", "other", "worst error / bound"}, {"in case"})};
  Bars errors{.full = 1};
  const auto unless_zero = [](std::size_t count) { return count > 0 ? std::to_string(count) : ""; };
  const auto pass_of = [](const CaseResult& result) { return pass_in(result.name); };
  for (const auto& cases : group_by(pointers_to(results.conformance), pass_of)) {
    const std::size_t passed = std::ranges::count(cases, Status::pass, &CaseResult::status);
    const std::size_t failed =
        std::ranges::count_if(cases, [](const CaseResult* one) { return fails(one->status); });
    table.add_row(pass_of(*cases[0]), std::to_string(cases.size()), std::to_string(passed),
                  Cell(unless_zero(failed), Tone::bad),
                  Cell(unless_zero(cases.size() - passed - failed), Tone::warning));
    const CaseResult* worst = worst_of(cases);
    if (worst == nullptr) continue;
    const double share = worst->worst->share;
    table.extend_row(Cell(format_number(share), share <= 1 ? Tone::plain : Tone::bad),
                     Cell(share == 0 ? "" : worst->name, Tone::muted));
    errors.bars.push_back({pass_of(*worst), share, format_percent(share),
                           fmt::format("{} of {} passed", passed, counted(cases.size(), "case")), 2,
                           !(share <= 1)});
  }
  return {"Error",
          "Each pass's worst error as a share of its bound, which is derived for every value from Vulkan's "
          "precision rules. Over 100% fails.",
          {Box{"card", {errors}},
           folded(without_empty_columns(table), {.folded = true, .screen = if_narrow(results)},
                  "Cases by pass, with the worst of each")}};
}

}  // namespace rainbench::reports
