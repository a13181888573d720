#include "reports/history/history.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/results/groups.h"
#include "reports/results/order.h"
#include "reports/results/units.h"
#include "support/error.h"

namespace rainbench::reports {
namespace {

// A device that lacks the revision, as when it lies between two nights, starts with its next run.
void accept(std::vector<DeviceHistory>& devices, const Revision& revision) {
  const auto is_it = [&](const PastRun& run) {
    return is_same_revision(run_name(run.context), revision.name);
  };
  std::optional<std::int64_t> date = instant_of(revision.date);
  for (const DeviceHistory& device : devices) {
    if (const auto run = std::ranges::find_if(device.runs, is_it); run != device.runs.end())
      date = order_of(run->context).first;
  }
  if (!date)
    throw InputError(fmt::format("--accept: no run is of '{}', and git does not know it", revision.name));
  bool any_run_counts = false;
  for (DeviceHistory& device : devices) {
    auto first = std::ranges::find_if(device.runs, is_it);
    if (first == device.runs.end())
      first =
          std::ranges::find_if(device.runs, [&](auto& run) { return order_of(run.context).first >= date; });
    device.accepted = std::max<std::size_t>(device.accepted, first - device.runs.begin());
    any_run_counts = any_run_counts || first != device.runs.end();
  }
  if (!any_run_counts) throw InputError(fmt::format("--accept: every run is older than '{}'", revision.name));
}

using Indices = std::vector<std::size_t>;  // of readings

// Gives its blur.
double fit_work(const DeviceHistory& device, RowHistory& row, const Indices& work, double threshold) {
  const auto measured = [&](std::size_t index) {
    constexpr double errors_in_interval = 2 * 1.96;
    const auto& [time, low, high] = row.readings[index].time;
    return Measured{{std::log(time), (std::log(high) - std::log(low)) / errors_in_interval},
                    device.runs[row.readings[index].run].place};
  };
  const bool software = is_software(device.runs[0].context.device);
  const Levels levels = find_levels(each(work, measured), expected_bias(software), threshold);
  for (std::size_t i = 0; i < work.size(); ++i) row.readings[work[i]].level = levels.of_runs[i];
  for (const Shift& shift : levels.shifts)
    row.moves.push_back({{shift.kind, work[shift.before], work[shift.first], work[shift.last], shift.size}});
  return levels.blur;
}

// Where one workload or timing method gives way to another. Two that take turns make no steps.
void find_steps_between_works(RowHistory& row, double threshold) {
  const std::vector<Reading>& all = row.readings;
  for (std::size_t i = 2; i + 1 < all.size(); ++i) {
    const Reading &before = all[i - 1], &after = all[i];
    if (before.work != after.work && all[i - 2].work == before.work && all[i + 1].work == after.work &&
        before.level && after.level && surely_differ(*before.level, *after.level, threshold))
      row.moves.push_back({{MoveKind::step, i - 1, i, i, after.level->value - before.level->value}});
  }
}

Standing standing_of(const DeviceHistory& device, const RowHistory& row, Indices work, double threshold) {
  if (work.size() < 2) return {};
  std::erase_if(work, [&](std::size_t index) { return row.readings[index].run < device.accepted; });
  if (work.empty()) return {Change::skipped};
  const double last = row.readings[work.back()].time.value;
  const auto level_time = [&](std::size_t index) { return row.readings[index].level_time(); };
  const auto is_alone = [&](std::size_t index) { return !row.readings[index].level; };
  if (std::ranges::all_of(work, is_alone)) {
    const std::size_t best = std::ranges::min(work, {}, level_time);
    const bool rose = last > level_time(best) * (1 + threshold);
    return {rose ? Change::unsure : Change::same, best, last, "it has no level of two runs yet"};
  }
  const std::size_t first = work.front();
  std::erase_if(work, is_alone);

  // Best first, and of equals the latest.
  const Reading& now = row.readings[work.back()];
  std::ranges::sort(work, {}, [&](std::size_t index) { return std::pair(level_time(index), ~index); });
  for (const std::size_t best : work) {
    if (now.level_time() > level_time(best) * (1 + threshold) &&
        surely_differ(*row.readings[best].level, *now.level, threshold))
      return {Change::slower, best, now.level_time()};
  }
  const double limit = level_time(work[0]) * (1 + threshold);
  if (now.level_time() > limit) return {Change::unsure, work[0], now.level_time(), "noise could explain it"};
  if (last > limit) return {Change::unsure, work[0], last, "its last run is slow, and a level needs two"};
  if (now.level_time() > level_time(first) * (1 + threshold))
    return {Change::unsure, first, now.level_time(), "its first run is fast, and a level needs two"};
  return {Change::same, work[0], now.level_time()};
}

void judge_row(const DeviceHistory& device, RowHistory& row, double threshold) {
  std::vector<Indices> works(row.works.size());
  for (std::size_t i = 0; i < row.readings.size(); ++i) works[row.readings[i].work].push_back(i);
  const Reading& latest = row.readings.back();
  // A level needs two runs, so a workload is retired only once another has two readings after its last.
  std::size_t retired = 0;
  for (const Indices& work : works) {
    if (work.size() > 1) retired = std::max(retired, work[work.size() - 2]);
  }
  for (const Indices& work : works) {
    if (work.empty()) continue;
    const double blur = fit_work(device, row, work, threshold);
    // Every workload of its latest revision is judged, and the worst speaks for the row.
    const Reading& last = row.readings[work.back()];
    Standing standing = standing_of(device, row, work, threshold);
    if (&last != &latest &&
        !is_same_revision(device.context_of(last).revision, device.context_of(latest).revision)) {
      if (work.back() < retired || standing.change != Change::slower) continue;
      standing.note = "its last run has another workload or timing method, and a level needs two";
    }
    if (standing.change <= row.standing.change || (&last == &latest && !has_ratio(row.standing.change))) {
      row.standing = standing;
      row.blur = blur;
    }
  }
  find_steps_between_works(row, threshold);
  std::ranges::stable_sort(row.moves, {}, &Move::first);
}

// Gives its rows, each with its change.
std::vector<Entry> enter_device(Ledger& ledger, const DeviceHistory& device) {
  std::vector<Entry> rows;
  for (const auto& [name, row] : device.rows) {
    const Change change = row.standing.change;
    enter_change(ledger, device.name + ": " + name, change, fails(change, false));
    rows.push_back({kinds::row, name, change_name(change)});
  }
  for (const Spell& spell : device.spells) {
    const auto& [kind, name, reason] = spell.entry;
    if (device.stands(spell)) ledger.fail({kind, fmt::format("{}: {} fails", device.name, name), reason});
  }
  const auto last = std::find_if(device.runs.rbegin(), device.runs.rend() - std::ptrdiff_t(device.accepted),
                                 [](const PastRun& run) { return !run.verdict.only_compiled; });
  if (last == device.runs.rend() - std::ptrdiff_t(device.accepted)) return rows;
  if (!last->other_fault.empty())
    ledger.fail(
        {kinds::run, device.name, fmt::format("at {} {}", run_name(last->context), last->other_fault)});
  if (last->verdict.passed()) ledger.tick({kinds::test, device.name});
  return rows;
}

// What a pass does not cover.
std::string limits_of(const History& history) {
  std::size_t stale = 0;
  double blur = 0;
  for (const DeviceHistory& device : history.devices) {
    const Context& latest = device.runs.back().context;
    for (const auto& [name, row] : device.rows) {
      const PastRun& run = device.runs[row.readings.back().run];
      if (!has_ratio(row.standing.change)) continue;
      blur = std::max(blur, row.blur);
      if (run.place < device.runs.back().place && !is_same_revision(run.context.revision, latest.revision))
        ++stale;
    }
  }
  const Estimate hidden{.high = std::exp(blur)};
  return (stale > 0 ? fmt::format("; the latest run lacks {}", counted(stale, "row")) : "") +
         doubt_of({&hidden, 1}, history.threshold);
}

Verdict history_verdict(const History& history) {
  Ledger ledger;
  std::vector<Entry> rows;
  std::size_t steps = 0, creeps = 0;
  bool any_judged = false;
  for (const DeviceHistory& device : history.devices) {
    const std::vector<Entry> its_rows = enter_device(ledger, device);
    rows.insert(rows.end(), its_rows.begin(), its_rows.end());
    for (const auto& [name, row] : device.rows) {
      any_judged = any_judged || has_ratio(row.standing.change);
      for (const Move& move : row.moves) ++(move.kind == MoveKind::step ? steps : creeps);
    }
  }
  // Where there are rows, cases alone do not earn a pass.
  if (!rows.empty() && !any_judged) {
    ledger.fail(
        {kinds::run, "times",
         "no row has two runs with one device, label, workload and timing method, so no time was judged"});
  }
  Verdict verdict = ledger.verdict(rows.empty() ? "no case fails, and nothing was timed" : describe(rows));
  if (steps + creeps > 0)
    verdict.reason += fmt::format("; found {} and {}", counted(steps, "step"), counted(creeps, "creep"));
  if (verdict.passed()) verdict.reason += limits_of(history);
  return verdict;
}

}  // namespace

History history_of(Chronicle chronicle, const HistoryOptions& options) {
  History history{options.threshold, std::move(chronicle).in_order()};
  for (const Revision& revision : options.accepted) accept(history.devices, revision);
  for (DeviceHistory& device : history.devices) {
    for (auto& [name, row] : device.rows) judge_row(device, row, options.threshold);
    explain_moves(device);
  }
  history.verdict = history_verdict(history);
  return history;
}

History history_of(const std::vector<Results>& runs, const HistoryOptions& options) {
  Chronicle chronicle;
  for (const Results& run : runs) chronicle.add(run);
  return history_of(std::move(chronicle), options);
}

}  // namespace rainbench::reports
