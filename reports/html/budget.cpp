#include "reports/tables/budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>

#include "reports/html/sections.h"
#include "reports/results/groups.h"
#include "reports/results/units.h"
#include "reports/tables/timing.h"

namespace rainbench::reports {
namespace {

void add_budget_line(Chart& chart, const BenchmarkRow& row) {
  if (!row.budget) return;
  const std::string label = "budget " + format_time(row.budget->limit);
  chart.series.push_back({label, guide_colour, Stroke::level, {{0, row.budget->limit, label}}});
}

Axis value_axis(const std::string& title, Scale scale) {
  return {title, scale, [](double value) {
            if (std::abs(value) >= 1e6) return fmt::format("{:g}M", value / 1e6);
            return std::abs(value) >= 1e4 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
          }};
}

Chart fit_chart(const BenchmarkRow& row) {
  const Fit& fit = *row.fit;
  const bool of_size = row.sweep.empty();
  Chart chart{"The search",
              "rough times, whose output is not checked",
              value_axis(of_size ? "height" : fit.parameter, Scale::from_zero),
              time_axis(Scale::from_zero),
              {Series{"tried", 0}}};
  // The far end of a wide range would squeeze the rest into a corner.
  const double highest = 3 * std::max(row.budget->limit, row.time);
  for (std::size_t i = 0; i < fit.tried.size(); ++i) {
    if (fit.times[i] > highest) continue;
    chart.series[0].points.push_back(
        {fit.tried[i], fit.times[i], fmt::format("{}: {}", fit.tried[i], format_time(fit.times[i]))});
  }
  const double value = of_size ? row.height : std::strtod(fit.value.c_str(), nullptr);
  chart.series.push_back({fit.value + ", measured afresh",
                          1,
                          Stroke::solid,
                          {{value, row.time, time_cell(row).text, has_wrong_output(row)}}});
  return chart;
}

Chart timeline_chart(const BenchmarkRow& row) {
  const Played& played = *row.timeline;
  Chart chart{"Cost against time",
              job_of(row),
              {"seconds of play"},
              time_axis(Scale::from_zero),
              {Series{"each frame", 0}}};
  for (std::size_t frame = 0; frame < played.times.size(); ++frame)
    chart.series[0].points.push_back({static_cast<double>(frame) / played.fps, played.times[frame]});
  chart.series.push_back(
      {"the peak, measured afresh",
       1,
       Stroke::solid,
       {{played.peak / played.fps, row.time, time_cell(row).text, has_wrong_output(row)}}});
  return chart;
}

Chart sustained_chart(const BenchmarkRow& row) {
  const Sustained& run = *row.sustained;
  Chart chart{"Time against time",
              "the time axis does not start at zero",
              {"seconds of load"},
              time_axis(Scale::zoomed),
              {Series{"", 0}}};
  for (std::size_t i = 0; i < run.times.size(); ++i)
    chart.series[0].points.push_back({run.seconds[i], run.times[i]});
  return chart;
}

// Each under its swept values and its time.
std::string pictures_of(const Rows& rows, const Results& results, Gallery& gallery) {
  std::vector<Picture> pictures;
  for (Picture picture : results.pictures) {
    const auto row = std::ranges::find(rows, picture.title, &BenchmarkRow::name);
    if (row == rows.end()) continue;
    picture.title = fmt::format("{}: {}", sweep_of(**row), time_cell(**row).text);
    pictures.push_back(picture);
  }
  return gallery.figures(pictures, Fidelity::compact);
}

std::string answer_card(const Table& answer, Chart chart, const BenchmarkRow& row,
                        const std::string& picture_html = "") {
  add_budget_line(chart, row);
  std::string words = text_element("h2", "", answer.title);
  for (const std::string& note : answer.notes) words += text_element("p", "note", note);
  return block("card answer", block("words", words + picture_html) + to_html(chart));
}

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
std::string swept_chart(const Rows& rows, const std::string& name) {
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
    for (const BenchmarkRow* row : line) {
      series.points.push_back(
          {places.at(row->sweep.at(name)), row->time,
           fmt::format("{}: {} {}", sweep_of(*row), time_cell(*row).text, interval_of(*row)),
           has_wrong_output(*row)});
    }
    std::ranges::sort(series.points, {}, &Point::x);
  }
  chart.subtitle = setting_of(*rows[0]);
  if (shown < lines.size()) chart.subtitle += fmt::format("; {} of {} lines", shown, lines.size());
  add_budget_line(chart, *rows[0]);
  return to_html(chart);
}

// A row's name up to its sweep, and the names that are swept.
std::string sweep_family(const BenchmarkRow& row) {
  std::string key = row.name.substr(0, row.name.rfind('/', row.name.find('=')));
  for (const auto& [name, value] : row.sweep) key += fmt::format(" {}", name);
  return key;
}

}  // namespace

std::string answer_cards(const Results& results, Gallery& gallery) {
  constexpr std::size_t most_open = 3;
  std::vector<std::string> cards;
  for (const BenchmarkRow* row : timed_rows(results)) {
    if (row->fit && row->budget)
      cards.push_back(answer_card(fit_answer(results, *row), fit_chart(*row), *row,
                                  pictures_of({row}, results, gallery)));
    if (row->timeline)
      cards.push_back(answer_card(timeline_answer(results, *row), timeline_chart(*row), *row));
    if (row->sustained) cards.push_back(answer_card(sustained_answer(*row), sustained_chart(*row), *row));
  }
  std::string open;
  std::string rest;
  for (std::size_t i = 0; i < cards.size(); ++i) (i < most_open ? open : rest) += cards[i];
  return open + folded("The other rows", rest);
}

Section sweeps_section(const Results& results, Gallery& gallery) {
  // A fit has a card of its own.
  const Rows swept =
      where(timed_rows(results), [](const BenchmarkRow& row) { return !row.sweep.empty() && !row.fit; });
  std::string html;
  for (const Rows& pass : group_by(swept, pass_title)) {
    std::string typical;
    std::string others;
    const BenchmarkRow* lead = typical_row(pass);
    for (const Rows& rows : group_by(pass, sweep_family)) {
      if (rows.size() < 2) continue;
      for (const auto& [name, value] : rows[0]->sweep)
        (std::ranges::count(rows, lead) > 0 ? typical : others) += swept_chart(rows, name);
    }
    html += block("swept", block("charts", typical) + pictures_of(pass, results, gallery));
    html += folded(fmt::format("{} at other sizes, formats, variants and cache modes", pass_title(*lead)),
                   block("charts", others));
  }
  return {"Sweeps", "What each value costs, and how it looks. Click a picture to enlarge it.", html};
}

}  // namespace rainbench::reports
