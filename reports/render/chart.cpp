#include "reports/render/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "reports/render/ruler.h"
#include "reports/results/escape.h"
#include "reports/results/units.h"

namespace rainbench::reports {
namespace {

// Near the size in pixels at which a chart is shown, on a phone too, so that its text stays readable.
constexpr int chart_width = 340;
constexpr int chart_height = 220;
constexpr double plot_left = 56;
constexpr double plot_right = chart_width - 12;
constexpr double plot_top = 10;
constexpr double plot_bottom = chart_height - 38;

double chart_x(const Ruler& ruler, double x) { return std::lerp(plot_left, plot_right, ruler.place(x)); }
double chart_y(const Ruler& ruler, double y) { return std::lerp(plot_bottom, plot_top, ruler.place(y)); }

// The style sheet's class for a series.
std::string colour_class(int colour) {
  constexpr int colours = 8;
  return colour == guide_colour ? "guide" : fmt::format("c{}", colour % colours);
}

std::string stroke_class(const Series& series) {
  constexpr std::array strokes{"solid", "dashed", "band", "level", "thin"};
  return fmt::format("line {} {}", strokes.at(static_cast<std::size_t>(series.stroke)),
                     colour_class(series.colour));
}

std::string svg_text(double x, double y, std::string_view anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escape_markup(text));
}

std::string svg_axes(const Chart& chart, const Ruler& across, const Ruler& up) {
  constexpr double letter_width = 7;
  std::string grid;
  std::string labels;
  for (const Tick& tick : up.ticks()) {
    const double y = chart_y(up, tick.value);
    grid += fmt::format("M{} {:.1f}H{}", plot_left, y, plot_right);
    labels += svg_text(plot_left - 6, y + 4, "end", tick.label);
  }
  double taken_from = chart_width * 2;  // from the right, so that the latest or largest keeps its label
  for (auto tick = across.ticks().rbegin(); tick != across.ticks().rend(); ++tick) {
    const double x = chart_x(across, tick->value);
    const double half = letter_width * static_cast<double>(tick->label.size()) / 2;
    const double centre = std::min(x, chart_width - half);
    if (centre + half + 2 > taken_from) continue;
    taken_from = centre - half;
    grid += fmt::format("M{:.1f} {}V{}", x, plot_top, plot_bottom + 4);
    labels += svg_text(centre, plot_bottom + 17, "middle", tick->label);
  }
  return fmt::format(R"(<path class="grid" d="{}"/>{}{})", grid, labels,
                     svg_text((plot_left + plot_right) / 2, chart_height - 4, "middle", chart.x.title));
}

std::string svg_series(const Series& series, const Ruler& across, const Ruler& up) {
  if (series.points.empty()) return {};
  if (series.stroke == Stroke::level) {
    return fmt::format(R"(<path class="{}" d="M{} {:.1f}H{}"><title>{}</title></path>)", stroke_class(series),
                       plot_left, chart_y(up, series.points[0].y), plot_right,
                       escape_markup(series.points[0].tip));
  }
  std::string path;
  std::string markers;
  std::pair<double, double> drawn{-1, -1};
  for (const Point& point : series.points) {
    const double x = chart_x(across, point.x);
    const double y = chart_y(up, point.y);
    if (std::hypot(x - drawn.first, y - drawn.second) > 1 || &point == &series.points.back()) {
      path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x, y);
      drawn = {x, y};
    }
    if (point.tip.empty()) continue;
    markers += fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{}"><title>{}</title></circle>)",
                           point.wrong ? "wrong" : colour_class(series.colour), x, y,
                           point.wrong                     ? 5
                           : series.stroke == Stroke::thin ? 2.5
                                                           : 3.5,
                           escape_markup(point.tip));
  }
  return fmt::format(R"(<path class="{}" d="{}"/>{})", stroke_class(series), path, markers);
}

std::string legend_entry(const std::string& shape, const std::string& label) {
  return fmt::format(R"(<li><svg viewBox="0 0 20 10" aria-hidden="true">{}</svg>{}</li>)", shape,
                     escape_markup(label));
}

std::string chart_legend(const std::vector<Series>& all) {
  std::string entries;
  bool any_wrong = false;
  for (const Series& series : all) {
    any_wrong = any_wrong || std::ranges::any_of(series.points, &Point::wrong);
    if (series.label.empty()) continue;
    entries += legend_entry(fmt::format(R"(<path class="{}" d="M1 5H19"/>)", stroke_class(series)),
                            series.points.empty() ? series.label + ": none" : series.label);
  }
  if (any_wrong) entries += legend_entry(R"(<circle class="wrong" cx="10" cy="5" r="4"/>)", "wrong output");
  return entries.empty() ? "" : fmt::format(R"(<ul class="legend">{}</ul>)", entries);
}

std::string svg_bar(const ChartBar& bar, double start, double full) {
  const double share =
      std::isnan(bar.length / full) ? (bar.wrong ? 1 : 0) : std::clamp(bar.length / full, 0.0, 1.0);
  return fmt::format(R"(<rect class="{}" x="{:.2f}%" width="{:.2f}%" height="100%"><title>{}</title></rect>)",
                     bar.wrong ? "failing" : colour_class(bar.colour), 100 * start / full,
                     share > 0 ? std::max(100 * share, 0.3) : 0,
                     escape_markup(fmt::format("{}: {}", bar.label, bar.figure.text)));
}

TimeUnit time_unit_of(const std::vector<ChartBar>& bars) {
  TimeUnit unit;
  for (const ChartBar& bar : bars) unit.fit(bar.figure.time.value_or(0));
  return unit;
}

}  // namespace

std::string to_html(const Chart& chart) {
  std::vector<Series> shown = chart.series;
  std::vector<double> xs;
  std::vector<double> ys;
  for (Series& series : shown) {
    const bool is_level = series.stroke == Stroke::level;
    std::erase_if(series.points, [&](const Point& point) {
      return !can_show(chart.y, point.y) || (!is_level && !can_show(chart.x, point.x));
    });
    for (const Point& point : series.points) {
      if (!is_level) xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  for (const Tick& tick : chart.x.ticks) xs.push_back(tick.value);
  if (xs.empty() || ys.empty()) return {};

  const Ruler across(chart.x, xs);
  const Ruler up(chart.y, ys);
  std::string svg = svg_axes(chart, across, up);
  const std::string legend = chart_legend(shown);
  std::ranges::stable_partition(shown, [](const Series& series) { return series.colour == guide_colour; });
  for (const Series& series : shown) svg += svg_series(series, across, up);
  return fmt::format(R"(<figure class="card"><figcaption><strong>{0}</strong> <span>{1}</span></figcaption>
<svg class="chart" viewBox="0 0 {2} {3}" role="img" aria-label="{0}: {4} against {5}">{6}</svg>{7}</figure>
)",
                     escape_markup(chart.title), escape_markup(chart.subtitle), chart_width, chart_height,
                     escape_markup(chart.y.title), escape_markup(chart.x.title), svg, legend);
}

std::string to_html(const Bars& list) {
  if (list.bars.empty()) return {};
  const double full = list.full != 0 ? list.full : std::ranges::max(list.bars, {}, &ChartBar::length).length;
  std::string html = R"(<div class="bars">)";
  for (const ChartBar& bar : list.bars) {
    html += fmt::format(
        R"(<span>{}</span><svg aria-hidden="true">{}</svg><strong{}>{}</strong><small>{}</small>)",
        escape_markup(bar.label), svg_bar(bar, 0, full), bar.wrong ? R"( class="bad")" : "",
        escape_markup(bar.figure.text_in(time_unit_of(list.bars))), escape_markup(bar.remark));
    html += '\n';
  }
  return html + "</div>\n";
}

std::string to_html(const Stack& stack) {
  double total = 0;
  for (const ChartBar& part : stack.parts) total += part.length;
  if (!std::isfinite(total) || total <= 0) return {};
  std::string svg;
  std::string legend;
  double start = 0;
  for (const ChartBar& part : stack.parts) {
    svg += svg_bar(part, start, total);
    start += part.length;
    legend += legend_entry(
        fmt::format(R"(<rect class="{}" x="8" width="10" height="10" rx="2"/>)", colour_class(part.colour)),
        fmt::format("{} {}", part.label, part.figure.text));
  }
  return fmt::format(
      R"(<span>{}</span><svg class="stack" aria-hidden="true">{}</svg><ul class="legend">{}</ul>)",
      escape_markup(stack.caption), svg, legend);
}

}  // namespace rainbench::reports
