#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bench/gate/rounds.h"
#include "support/lists.h"
#include "support/text.h"

namespace rainbench::bench {
using reports::Change;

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
    const std::string verdict(change_name(row.judgement.change));
    if (!has_ratio(row.judgement.change)) {
      table.rows.push_back({row.name, "", "", "", "", "", "", verdict});
      table.notes.push_back(row.name + ": " + row.reason);
      continue;
    }
    if (row.base_failures > 0) table.notes.push_back(row.name + ": in one round, " + row.reason);
    const Estimate& ratio = row.judgement.ratio;
    table.rows.push_back({row.name, reports::time_cell(median(row.base_times)),
                          reports::time_cell(median(row.changed_times)), fmt::format("{:.4f}", ratio.value),
                          fmt::format("{:.3f} to {:.3f}", ratio.low, ratio.high),
                          std::to_string(row.rounds.size()), std::to_string(row.base_times.size()), verdict});
  }
  if (std::ranges::any_of(rows, [](const GateRow& row) { return has_ratio(row.judgement.change); })) {
    table.notes.emplace_back(
        "The times are each side's median. The ratio is taken pair by pair, which cancels drift, so it can "
        "differ from their quotient.");
  }
  if (std::ranges::any_of(rows, &GateRow::undecided)) {
    table.notes.emplace_back(
        "An unsure row is too noisy, or too near the threshold. Gate it alone with --filter, raise "
        "--time-cap or --threshold, or use a quieter machine.");
  }
  return table;
}

reports::Verdict gate_verdict(const std::vector<GateRow>& rows, double threshold, bool strict,
                              reports::Ledger ledger) {
  const std::vector<reports::Entry> beside_rows = ledger.open();
  std::map<Change, std::size_t> counts;
  std::vector<Estimate> unsure;
  for (const GateRow& row : rows) {
    const auto& [change, ratio] = row.judgement;
    ++counts[change];
    if (row.undecided()) unsure.push_back(ratio);
    enter_change(ledger, row.name, change, fails(change, strict && ratio.high >= 1));
  }
  Words parts = mapped(
      counts, [](const auto& count) { return fmt::format("{} {}", count.second, change_name(count.first)); });
  if (std::ranges::none_of(counts, [](const auto& count) { return has_ratio(count.first); }))
    parts.emplace_back("no row was compared");
  if (!beside_rows.empty()) parts.push_back(describe(beside_rows));
  reports::Verdict verdict = ledger.verdict("");
  verdict.reason = join(parts, ", ") + reports::doubt_of(unsure, threshold);
  return verdict;
}

}  // namespace rainbench::bench
