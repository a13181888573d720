#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "reports/history/history.h"
#include "reports/results/groups.h"
#include "reports/results/order.h"
#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/verdict/compare.h"
#include "reports/verdict/merge.h"

namespace rainbench::reports {
namespace {

bool is_timed_alike(const BenchmarkRow& one, const BenchmarkRow& other) {
  if (!have_same_inputs(one, other) || one.method != other.method || one.clock != other.clock) return false;
  return one.parameters == other.parameters || workload_difference(one, other).empty();
}

void add_reading(RowHistory& history, const BenchmarkRow& row, std::size_t run) {
  std::size_t work = history.works.size();
  while (work > 0 && !is_timed_alike(history.works[work - 1], row)) --work;
  if (work == 0) {
    history.works.push_back(row);
    work = history.works.size();
  }
  const bool has_interval = row.time_low > 0 && row.time_high >= row.time_low && std::isfinite(row.time_high);
  history.readings.push_back(
      {run, work - 1,
       has_interval && !row.unstable ? Estimate{row.time, row.time_low, row.time_high} : time_estimate(row),
       row.clock_speed.value_or(0),
       each(row.stages, [](const Stage& stage) { return Stage{stage.name, stage.time}; })});
}

// A file and its copy, or shards and their merger, must not pass for two runs that agree.
void drop_copies(std::vector<Reading>& readings, const DeviceHistory& device) {
  std::set<std::tuple<std::string_view, std::string_view, double>> seen;
  std::vector<Reading> kept;
  for (Reading& reading : readings) {
    const Context& context = device.context_of(reading);
    if (seen.emplace(context.revision, context.date, reading.time.value).second)
      kept.push_back(std::move(reading));
  }
  readings = std::move(kept);
}

}  // namespace

void Chronicle::add(const Results& run) {
  auto& [history, outcomes] = devices_[device_identity(run.context)];
  const std::size_t number = history.runs.size();
  const Ledger ledger = ledger_of(run);
  PastRun& past = history.runs.emplace_back(run.context, verdict_of(run, ledger));
  past.context.open = {};

  const auto pass = [&, &all = outcomes](const char* kind, const std::string& name) {
    std::vector<bool>& passed = all[{kind, name}].passed;
    passed.resize(number + 1);
    passed.back() = true;
  };
  for (const CaseResult& result : run.conformance) {
    if (result.status != Status::skip) pass(kinds::test, result.name);
  }
  for (const Picture& picture : run.pictures) pass(kinds::test, picture_case(picture.title));
  for (const BenchmarkRow& row : run.benchmarks) {
    pass(kinds::row, row.name);
    // A wrong kernel may be fast because it is wrong.
    if (has_valid_time(row) && !is_wrong(row)) add_reading(history.rows[row.name], row, number);
  }
  // A failure overrides those.
  std::vector<Entry> others = ledger.unjudged();
  for (const Entry& entry : ledger.failed()) {
    if (entry.kind == kinds::test || entry.kind == kinds::row) {
      outcomes[{entry.kind, entry.name}].failed[number] = entry.reason;
    } else {
      others.push_back(entry);
    }
  }
  if (!past.verdict.passed())
    past.other_fault = ledger.open().empty() ? past.verdict.reason : describe(others);
}

DeviceHistory Chronicle::sorted(Device device) {
  DeviceHistory history = std::move(device.history);
  std::vector<std::size_t> arrivals(history.runs.size()), ranks(arrivals.size());
  std::iota(arrivals.begin(), arrivals.end(), 0);
  std::ranges::stable_sort(arrivals, {},
                           [&](std::size_t run) { return order_of(history.runs[run].context); });
  for (std::size_t rank = 0; rank < arrivals.size(); ++rank) ranks[arrivals[rank]] = rank;
  history.runs = each(arrivals, [&](std::size_t run) { return std::move(history.runs[run]); });

  for (auto& [name, row] : history.rows) {
    for (Reading& reading : row.readings) reading.run = ranks[reading.run];
    std::ranges::sort(row.readings, {}, &Reading::run);
    drop_copies(row.readings, history);
    for (const Reading& reading : row.readings) history.runs[reading.run].place = 1;
  }
  for (std::size_t run = 1; run < history.runs.size(); ++run)
    history.runs[run].place += history.runs[run - 1].place;

  for (const auto& [key, outcomes] : device.outcomes) {
    std::optional<std::size_t> passed;
    bool failing = false;
    for (std::size_t run = 0; run < arrivals.size() && !outcomes.failed.empty(); ++run) {
      if (const auto failure = outcomes.failed.find(arrivals[run]); failure != outcomes.failed.end()) {
        if (!std::exchange(failing, true))
          history.spells.push_back({{key.first, key.second, failure->second}, passed, run});
        history.spells.back().last = run;
      } else if (arrivals[run] < outcomes.passed.size() && outcomes.passed[arrivals[run]]) {
        if (std::exchange(failing, false)) history.spells.back().mended = run;
        passed = run;
      }
    }
  }
  return history;
}

std::vector<DeviceHistory> Chronicle::in_order() && {
  std::vector<DeviceHistory> devices;
  std::map<std::string, int> namesakes;
  for (auto& [identity, device] : devices_) {
    DeviceHistory& history = devices.emplace_back(sorted(std::move(device)));
    const Context& context = history.runs.back().context;
    history.name = join_filled({context.label, context.device.name}, ": ");
    ++namesakes[history.name];
  }
  for (DeviceHistory& history : devices) {
    const Context& context = history.runs.back().context;
    if (namesakes[history.name] > 1)
      history.name += fmt::format(", {}, {}", context.device.driver, refresh_of(context));
  }
  return devices;
}

}  // namespace rainbench::reports
