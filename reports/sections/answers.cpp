#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "reports/sections/sections.h"
#include "support/text.h"

// The answers to the budget question: of a fit, a timeline and a sustained run.
namespace rainbench::reports {
namespace {

std::string fit_title(const Fit& fit, const std::string& budget) {
  const std::string range = fmt::format("{} from {} to {}", fit.parameter, fit.lowest, fit.highest);
  if (fit.outcome == FitOutcome::found)
    return fmt::format("The largest {} that fits {} is {}", fit.parameter, budget, fit.value);
  if (fit.outcome == FitOutcome::everything)
    return fmt::format("Everything fits {}: every {} that was tried", budget, range);
  if (fit.outcome == FitOutcome::nothing)
    return fmt::format("Nothing fits {}: no {} that was tried", budget, range);
  return fmt::format("No {} was confirmed to fit {}: each that seemed to failed when measured afresh",
                     fit.parameter, budget);
}

std::string measured_line(const BenchmarkRow& row, const Context& context) {
  return fmt::format("{} takes {} {}, which is {}{}.", row.name, time_unit_of(row)(row.time),
                     interval_of(row), share_of_frame(row, context), caution_suffix(row));
}

// "0.512" for "0.5123456789", in each of a vector's numbers too.
std::string shortened(const std::string& value) {
  std::vector<std::string> numbers = split(value, ',');
  for (std::string& number : numbers) {
    if (number.find('.') != std::string::npos)
      number = fmt::format("{:.4g}", std::strtod(number.c_str(), nullptr));
  }
  return join(numbers, ",");
}

// The title is the answer, and the notes explain it.
Block answer_card(const Table& answer, Chart chart, const BenchmarkRow& row, const Pictures& pictures = {}) {
  add_budget_line(chart, row);
  return Box{"card answer", {Box{"words", {Text{answer.title, "", "h2"}, Listing{answer}, pictures}}, chart}};
}

Series afresh(const std::string& what, double x, const BenchmarkRow& row) {
  const Point point{x, row.time, time_cell(row).text, has_wrong_output(row)};
  return {what + ", measured afresh", 1, Stroke::solid, {point}};
}

std::string abbreviated(double value) {
  if (std::abs(value) >= 1e6) return fmt::format("{:g}M", value / 1e6);
  return std::abs(value) >= 1e4 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

Chart fit_chart(const BenchmarkRow& row) {
  const Fit& fit = *row.fit;
  const bool of_size = row.sweep.empty();
  const Axis values{of_size ? "height" : fit.parameter, Scale::from_zero, abbreviated};
  Series tried{"tried", 0};
  // The far end of a wide range would squeeze the rest into a corner.
  const double highest = 3 * std::max(row.budget->limit, row.time);
  for (std::size_t i = 0; i < fit.tried.size(); ++i) {
    if (fit.times[i] > highest) continue;
    tried.points.push_back(
        {fit.tried[i], fit.times[i], fmt::format("{}: {}", fit.tried[i], format_time(fit.times[i]))});
  }
  const Series found = afresh(fit.value, of_size ? row.height : std::strtod(fit.value.c_str(), nullptr), row);
  const char* caution = "rough times, whose output is not checked";
  return {"The search", caution, values, time_axis(Scale::from_zero), {tried, found}};
}

Block fit_answer(const Results& results, const BenchmarkRow& row) {
  Table table{.title = fit_title(*row.fit, format_time(row.budget->limit)),
              .notes{measured_line(row, results.context)}};
  for (const BenchmarkRow* above : timed_rows(results)) {
    if (above->name == row.fit->above)
      table.note("With too little to spare, or none: {}", measured_line(*above, results.context));
  }
  for (const UnmeasuredRow& above : results.unmeasured) {
    if (above.name == row.fit->above) table.note("{} could not be measured: {}", above.name, above.reason);
  }
  table.note("The first is {}.", against_budget(row));
  if (!row.fit->rises)
    table.note("The cost does not rise steadily with {}, so a smaller value need not be cheaper.",
               row.fit->parameter);
  return answer_card(table, fit_chart(row), row, pictures_of({&row}, results));
}

Block timeline_answer(const Results& results, const BenchmarkRow& row) {
  const Played& played = *row.timeline;
  const TimeUnit unit = time_unit_of(row);
  const double peak = played.peak / played.fps;
  const auto there =
      each(played.parameters, [](const auto& set) { return set.first + '=' + shortened(set.second); });
  Table table{fmt::format("The worst moment of play is at {:.2f} s, and takes {}", peak, unit(row.time))};
  table.notes = {measured_line(row, results.context),
                 fmt::format("That is frame {} of {}, counting from 0. The cheapest takes {}.", played.peak,
                             played.times.size(), unit(std::ranges::min(played.times))),
                 fmt::format("The parameters there: {}.", there.empty() ? "as given" : join(there, ", "))};
  Series frames{"each frame", 0};
  for (std::size_t frame = 0; frame < played.times.size(); ++frame)
    frames.points.push_back({static_cast<double>(frame) / played.fps, played.times[frame]});
  Chart chart{"Cost against time", job_of(row), {"seconds of play"}, time_axis(Scale::from_zero)};
  chart.series = {frames, afresh("the peak", peak, row)};
  return answer_card(table, chart, row);
}

Block sustained_answer(const BenchmarkRow& row) {
  const Sustained& run = *row.sustained;
  const std::string window = run.window == 60 ? "minute" : fmt::format("{:g} s", run.window);
  const TimeUnit unit = time_unit_of(row);
  const auto [fastest, slowest] = std::ranges::minmax(run.times);
  Table table{fmt::format("Sustained, a frame takes {} in the first {} and {} in the last ({:+.1f}%)",
                          unit(run.first), window, unit(run.last), 100 * (run.last / run.first - 1))};
  table.note("{} ran for {:.0f} s. Its lowest speed was {} of its highest.", row.name, run.seconds.back(),
             format_percent(fastest / slowest));
  Series times{"", 0};
  for (std::size_t i = 0; i < run.times.size(); ++i) times.points.push_back({run.seconds[i], run.times[i]});
  const char* caution = "the time axis does not start at zero";
  const Chart chart{"Time against time", caution, {"seconds of load"}, time_axis(Scale::zoomed), {times}};
  return answer_card(table, chart, row);
}

}  // namespace

Section answers_section(const Results& results) {
  constexpr std::size_t most_open = 3;
  Blocks open;
  Fold rest{"The other rows"};
  const auto add = [&](const Block& card) { (open.size() < most_open ? open : rest.blocks).push_back(card); };
  for (const BenchmarkRow* row : timed_rows(results)) {
    if (row->fit && row->budget) add(fit_answer(results, *row));
    if (row->timeline) add(timeline_answer(results, *row));
    if (row->sustained) add(sustained_answer(*row));
  }
  open.emplace_back(rest);
  return {.blocks = open};
}

}  // namespace rainbench::reports
