#include "cli/suite/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>
#include <variant>

#include "cli/console.h"
#include "reference/params/names.h"
#include "reports/results/units.h"

namespace rainbench::cli {

std::string FitPlan::text_of(double value) const {
  return parameter == size ? to_string(*row_at(value).size) : fmt::format("{}", value);
}

bench::RowSpec FitPlan::row_at(double value) const {
  if (parameter != size) return row.at(parameter, row.reached_by(parameter), fmt::format("{}", value));
  bench::RowSpec resized = row;
  const double width =
      std::clamp<double>(std::round(value * row.size->width / row.size->height), 1, max_side);
  resized.size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(value)};
  return resized;
}

std::string FitPlan::config_of(const reports::BenchmarkRow& answer) const {
  // A row has a count and defaults of its own, which `render` would not know.
  const auto qualified = [&](const std::string& name) {
    return name.find('.') == std::string::npos ? fmt::format("{}.{}", row.pass->name, name) : name;
  };
  Settings given;
  for (const auto& [name, value] : row.settings) {
    if (!settings_for(*row.pass, config.settings).contains(name) || name == row.pass->rows.count)
      given[qualified(name)] = value;
  }
  if (parameter != size) {
    // A bare name would also replace what the user gave for other passes.
    const bool replaces = overridden(config.settings, {{parameter, ""}}).size() <= config.settings.size();
    const std::string name = replaces ? qualified(row.reached_by(parameter).front()) : parameter;
    given = overridden(given, {{name, answer.fit->value}});
  }
  return config_json({overridden(config.settings, given), config.timeline});
}

std::optional<reports::BenchmarkRow> run_fit(
    const FitPlan& plan, const WorkerLaunch& launch, const reports::Context& context,
    const std::function<void(const std::string&, const Attempt&)>& keep) {
  using reports::BenchmarkRow;
  std::optional<Supervisor> supervisor(std::in_place, launch);
  const auto close_device = [&] {
    const std::optional<Attempt> crash = supervisor->finish();
    if (!crash) return;
    keep(crash->name.ends_with(reports::picture_case("")) ? protocol::draw_picture : protocol::run_row,
         *crash);
  };
  const auto ask = [&](const char* task, const std::string& name) -> std::optional<BenchmarkRow> {
    Attempt attempt = supervisor->attempt(task, name, context);
    // A value that is too much for the device only does not fit.
    if (auto* skipped = attempt.result ? std::get_if<reports::UnmeasuredRow>(&*attempt.result) : nullptr)
      skipped->requested = false;
    const auto* row = attempt.result ? std::get_if<BenchmarkRow>(&*attempt.result) : nullptr;
    if (row != nullptr && std::string_view(task) == protocol::try_row) {
      print_step(fmt::format("[search] {} ({})", name, reports::format_time(row->time)));
    } else {
      keep(protocol::run_row, attempt);
    }
    return row != nullptr ? std::optional(*row) : std::nullopt;
  };

  std::map<double, double> tried;
  std::map<double, BenchmarkRow> afresh;
  const bench::SearchResult found = bench::search(
      plan.range, plan.budget, [&](double value, bench::Take take) -> std::optional<reports::Estimate> {
        if (plan.sky_at(value) == bench::Sky::empty) {
          const reports::UnmeasuredRow empty{.name = plan.row_at(value).name(),
                                             .reason = "empty sky: no particle is in sight"};
          keep(protocol::run_row,
               {.name = empty.name, .status = empty.status, .message = empty.reason, .result = empty});
          return std::nullopt;
        }
        const bool fresh = take == bench::Take::fresh;
        if (fresh) {
          close_device();
          supervisor.emplace(launch);
        }
        const auto row = ask(fresh ? protocol::run_row : protocol::try_row, plan.row_at(value).name());
        if (!row) return std::nullopt;
        if (fresh) {
          afresh.insert_or_assign(value, *row);
        } else {
          tried[value] = row->time;
        }
        if (row->status != reports::Status::pass) return std::nullopt;
        return reports::Estimate{row->time, row->time_low, row->time_at_most()};
      });

  std::optional<BenchmarkRow> ending;
  if (!afresh.empty()) {
    // Where the nearest miss could not be measured, an earlier one stands for it.
    const double value = found.value && afresh.contains(*found.value) ? *found.value : afresh.begin()->first;
    ending = afresh.at(value);
    ending->budget = {plan.budget, ending->time_at_most() <= plan.budget};
    ending->fit = {plan.parameter,
                   found.outcome,
                   plan.text_of(value),
                   plan.text_of(plan.range.lowest),
                   plan.text_of(plan.range.highest),
                   found.rises,
                   found.above ? plan.row_at(*found.above).name() : ""};
    for (const auto& [each, time] : tried) {
      ending->fit->tried.push_back(each);
      ending->fit->times.push_back(time);
    }
    const bench::RowSpec answer = plan.row_at(value);
    if (answer.size) {
      ask(protocol::run_row,
          bench::RowSpec{
              .pass = &copy_pass(), .size = answer.size, .format = answer.format, .cache = answer.cache}
              .name());
    }
    if (answer.size && !answer.sweep.empty() && !answer.play)
      keep(protocol::draw_picture,
           supervisor->attempt(protocol::draw_picture, reports::picture_case(answer.name()), context));
  }
  close_device();
  return ending;
}

}  // namespace rainbench::cli
