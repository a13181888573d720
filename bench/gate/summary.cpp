#include "bench/gate/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "reports/tables/units.h"
#include "support/text.h"

namespace rainbench::bench {
namespace {

using reports::Tone;

reports::Cell verdict_cell(const GateRow& row) {
  if (!row.obstacle) {
    const reports::Change change = row.judgement.change;
    Tone tone = change == reports::Change::faster ? Tone::good : Tone::plain;
    if (change == reports::Change::slower) tone = Tone::bad;
    if (change == reports::Change::unsure) tone = Tone::warning;
    return {std::string(reports::change_name(change)), tone};
  }
  switch (*row.obstacle) {
    case Obstacle::wrong:
      return {"wrong", Tone::bad};
    case Obstacle::crashed:
      return {"crashed", Tone::bad};
    case Obstacle::missing:
      return {"missing", Tone::bad};
    case Obstacle::incomparable:
    case Obstacle::base_failed:
      return {"incomparable", Tone::bad};
    case Obstacle::added:
      return {"new", Tone::muted};
    case Obstacle::skipped:
      break;
  }
  return {"skipped", Tone::muted};
}

}  // namespace

reports::Table gate_table(const std::vector<GateRow>& rows, double threshold) {
  constexpr auto right = reports::Align::right;
  reports::Table table{.title = fmt::format("New against base, threshold {:g}%", threshold * 100),
                       .columns{{"row"},
                                {"base", right},
                                {"new", right},
                                {"ratio", right},
                                {"95% interval", right},
                                {"rounds", right},
                                {"pairs", right},
                                {"verdict"}}};
  for (const GateRow& row : rows) {
    if (row.obstacle) {
      table.rows.push_back({row.name, "", "", "", "", "", "", verdict_cell(row)});
      table.notes.push_back(row.name + ": " + row.reason);
      continue;
    }
    if (row.base_failures > 0) table.notes.push_back(row.name + ": in one round, " + row.reason);
    const Estimate& ratio = row.judgement.ratio;
    table.rows.push_back({row.name, reports::format_time(median(row.base_times)),
                          reports::format_time(median(row.changed_times)), fmt::format("{:.4f}", ratio.value),
                          fmt::format("{:.3f} to {:.3f}", ratio.low, ratio.high),
                          std::to_string(row.rounds.size()), std::to_string(row.base_times.size()),
                          verdict_cell(row)});
  }
  if (std::any_of(rows.begin(), rows.end(), [](const GateRow& row) { return !row.obstacle; })) {
    table.notes.emplace_back(
        "The times are each side's median. The ratio is taken pair by pair, which cancels drift, so it can "
        "differ from their quotient.");
  }
  if (std::any_of(rows.begin(), rows.end(), [](const GateRow& row) { return row.undecided(); })) {
    table.notes.emplace_back(
        "An unsure row is too noisy, or too near the threshold. Gate it alone with --filter, raise "
        "--time-cap "
        "or --threshold, or use a quieter machine.");
  }
  return table;
}

reports::Verdict gate_verdict(const std::vector<GateRow>& rows, bool strict) {
  std::vector<std::string> counts;
  for (const char* word : {"slower", "wrong", "crashed", "missing", "incomparable", "unsure", "faster",
                           "same", "new", "skipped"}) {
    const auto count = std::count_if(rows.begin(), rows.end(),
                                     [&](const GateRow& row) { return verdict_cell(row).text == word; });
    if (count > 0) counts.push_back(fmt::format("{} {}", count, word));
  }
  const bool compared =
      std::any_of(rows.begin(), rows.end(), [](const GateRow& row) { return !row.obstacle; });
  if (!compared) counts.emplace_back("no row was compared");
  const bool failed = std::any_of(rows.begin(), rows.end(), [&](const GateRow& row) {
    const Tone tone = verdict_cell(row).tone;
    const bool may_be_slower = row.obstacle || row.judgement.ratio.high >= 1;
    return tone == Tone::bad || (strict && tone == Tone::warning && may_be_slower);
  });
  return {compared && !failed, join(counts, ", ")};
}

}  // namespace rainbench::bench
