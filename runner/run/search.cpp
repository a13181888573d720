#include <fmt/core.h>

#include "reports/results/units.h"
#include "runner/output/console.h"
#include "runner/run/run.h"

namespace rainbench {

std::optional<reports::BenchmarkRow> run_search(const FitPlan& plan, Worker& worker, const Report& keep) {
  using reports::BenchmarkRow;
  const auto measure = [&](bench::RowSpec spec, bool rough) -> std::optional<BenchmarkRow> {
    spec.rough = rough;
    spec.requested = false;  // a value that is too much for the device only does not fit
    const Outcome outcome = worker.run(row_task(spec));
    const auto* row = outcome.as<BenchmarkRow>();
    if (row != nullptr && rough) {
      print_step(fmt::format("[search] {} ({})", row->name, reports::format_time(row->time)));
    } else {
      keep(outcome);
    }
    return row != nullptr ? std::optional(*row) : std::nullopt;
  };

  std::map<double, double> tried;
  std::map<double, BenchmarkRow> afresh;
  const auto cost_of = [&](double value, bench::Take take) -> std::optional<reports::Estimate> {
    if (plan.sky_at(value) == bench::Sky::empty) {
      keep({row_task(plan.row_at(value)), reports::Status::skip, "empty sky: no particle is in sight"});
      return std::nullopt;
    }
    const bool fresh = take == bench::Take::fresh;
    if (fresh) worker.finish(keep);
    const auto row = measure(plan.row_at(value), !fresh);
    if (row && fresh) afresh[value] = *row;
    if (row && !fresh) tried[value] = row->time;
    if (!row || row->status != reports::Status::pass) return std::nullopt;
    return reports::Estimate{row->time, row->time_low, row->time_at_most()};
  };
  const bench::SearchResult found = bench::search(plan.range, plan.budget, cost_of);
  if (afresh.empty()) return std::nullopt;

  // Where the nearest miss could not be measured, an earlier one stands for it.
  const double value = found.value && afresh.contains(*found.value) ? *found.value : afresh.begin()->first;
  BenchmarkRow ending = afresh.at(value);
  ending.budget = {plan.budget, ending.time_at_most() <= plan.budget};
  ending.fit = {plan.parameter,
                found.outcome,
                plan.text_of(value),
                plan.text_of(plan.range.lowest),
                plan.text_of(plan.range.highest),
                found.rises,
                found.above ? plan.row_at(*found.above).name() : ""};
  for (const auto& [each, time] : tried) {
    ending.fit->tried.push_back(each);
    ending.fit->times.push_back(time);
  }
  const bench::RowSpec answer = plan.row_at(value);
  if (answer.size) measure(answer.its_copy(), false);
  if (answer.size && !answer.sweep.empty() && !answer.play) keep(worker.run(picture_task(answer)));
  return ending;
}

}  // namespace rainbench
