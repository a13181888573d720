#include "reports/tables/budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/tables/timing.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

std::string share_of_frame(double time, const Context& context) {
  return fmt::format("{} of a {} frame", format_percent(time / frame_time(context)), refresh_of(context));
}

std::string fit_title(const Fit& fit, const std::string& budget) {
  const std::string range = fmt::format("{} from {} to {}", fit.parameter, fit.lowest, fit.highest);
  switch (fit.outcome) {
    case FitOutcome::found:
      return fmt::format("The largest {} that fits {} is {}", fit.parameter, budget, fit.value);
    case FitOutcome::everything:
      return fmt::format("Everything fits {}: every {} that was tried", budget, range);
    case FitOutcome::nothing:
      return fmt::format("Nothing fits {}: no {} that was tried", budget, range);
    case FitOutcome::unconfirmed:
      break;
  }
  return fmt::format("No {} was confirmed to fit {}: each that seemed to failed when measured afresh",
                     fit.parameter, budget);
}

std::string measured_line(const BenchmarkRow& row, const Context& context) {
  const std::string caution = caution_of(row).text;
  return fmt::format("{} takes {} {}, which is {}{}.", row.name, format_time(row.time), interval_of(row),
                     share_of_frame(row.time, context), caution.empty() ? "" : "; caution: " + caution);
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

}  // namespace

Table fit_answer(const Results& results, const BenchmarkRow& row) {
  if (!row.fit || !row.budget) return {};
  Table table{.title = fit_title(*row.fit, format_time(row.budget->limit)),
              .notes{measured_line(row, results.context)}};
  for (const BenchmarkRow* above : timed_rows(results)) {
    if (above->name == row.fit->above)
      table.notes.push_back("With too little to spare, or none: " + measured_line(*above, results.context));
  }
  for (const UnmeasuredRow& above : results.unmeasured) {
    if (above.name == row.fit->above)
      table.notes.push_back(fmt::format("{} could not be measured: {}", above.name, above.reason));
  }
  table.notes.push_back(fmt::format("The first is {}.", against_budget(row)));
  if (!row.fit->rises) {
    table.notes.push_back(
        fmt::format("The cost does not rise steadily with {}, so a smaller value need not be cheaper.",
                    row.fit->parameter));
  }
  return table;
}

Table timeline_answer(const Results& results, const BenchmarkRow& row) {
  if (!row.timeline) return {};
  const Played& played = *row.timeline;
  std::vector<std::string> there;
  there.reserve(played.parameters.size());
  for (const auto& [name, value] : played.parameters)
    there.push_back(fmt::format("{}={}", name, shortened(value)));
  return {.title = fmt::format("The worst moment of play is at {:.2f} s, and takes {}",
                               played.peak / played.fps, format_time(row.time)),
          .notes{measured_line(row, results.context),
                 fmt::format("That is frame {} of {}, counting from 0. The cheapest takes {}.", played.peak,
                             played.times.size(), format_time(std::ranges::min(played.times))),
                 fmt::format("The parameters there: {}.", there.empty() ? "as given" : join(there, ", "))}};
}

Table sustained_answer(const BenchmarkRow& row) {
  if (!row.sustained) return {};
  const Sustained& run = *row.sustained;
  const std::string window = run.window == 60 ? "minute" : fmt::format("{:g} s", run.window);
  const auto [fastest, slowest] = std::ranges::minmax(run.times);
  return {.title = fmt::format("Sustained, a frame takes {} in the first {} and {} in the last ({:+.1f}%)",
                               format_time(run.first), window, format_time(run.last),
                               100 * (run.last / run.first - 1)),
          .notes{fmt::format("{} ran for {:.0f} s. Its lowest speed was {} of its highest.", row.name,
                             run.seconds.back(), format_percent(fastest / slowest))}};
}

std::vector<Table> budget_answers(const Results& results) {
  std::vector<Table> answers;
  for (const BenchmarkRow* row : timed_rows(results))
    answers.insert(answers.end(),
                   {fit_answer(results, *row), timeline_answer(results, *row), sustained_answer(*row)});
  std::erase_if(answers, [](const Table& table) { return table.title.empty(); });
  return answers;
}

const BenchmarkRow* deciding_row(const Results& results) {
  const Rows budgeted =
      where(timed_rows(results), [](const BenchmarkRow& row) { return row.budget.has_value(); });
  if (!budgeted.empty()) {
    return std::ranges::max(budgeted, {}, [](const BenchmarkRow* row) {
      return std::tuple(!row->budget->met, row->fit.has_value(), row->time_at_most() / row->budget->limit);
    });
  }
  if (const BenchmarkRow* headline = headline_row(results)) return headline;
  const Rows passes = where(typical_rows(results), is_cost);
  if (passes.empty()) return nullptr;
  return std::ranges::max(passes, {}, [](const BenchmarkRow* row) {
    return std::tuple(!is_ceiling(*row), row->width > 0, row->time);
  });
}

std::string per_megapixel(const BenchmarkRow& row) {
  return row.width > 0 ? format_time(row.time / pixels_of(row) * 1e6) : "";
}

std::string against_budget(const BenchmarkRow& row) {
  return fmt::format("at most {} against a budget of {}", format_time(row.time_at_most()),
                     format_time(row.budget->limit));
}

}  // namespace rainbench::reports
