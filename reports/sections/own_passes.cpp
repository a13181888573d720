#include <fmt/format.h>

#include <set>

#include "reports/results/workload.h"
#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

constexpr std::array our_effects{"lens", "splash", "rain"};

Table implemented_table(const Results& results) {
  Table table{"Your passes", columns({"row"}, {"yours", "95%", "our tuned", "95%", "× tuned", "our plain",
                                               "95%", "× plain"})};
  for (const OwnPass& pass : results.context.own_passes) {
    std::set<std::string> unequal;
    for (const BenchmarkRow* row : timed_rows(results)) {
      if (row->pass != pass.name) continue;
      table.add_row(row->name, time_cell(*row), interval_of(*row));
      BenchmarkRow ours = *row;
      ours.pass = pass.implements;
      for (const BenchmarkRow& other : results.benchmarks) {
        if (other.pass != ours.pass || other.label != ours.label || other.sweep != ours.sweep) continue;
        for (const std::string& name : unequal_parameters(ours, other)) unequal.insert(name);
      }
      for (const char* variant : {"tuned", "plain"}) {
        const BenchmarkRow* beside = in_variant(results, ours, variant);
        beside == nullptr ? table.extend_row("", "", "")
                          : table.extend_row(time_cell(*beside), interval_of(*beside),
                                             format_number(row->time / beside->time));
      }
    }
    const std::string judged =
        pass.implements.empty() ? "has" : "implements " + pass.implements + ", and is judged by";
    table.note("{} {} {}.", pass.name, judged, pass.bar);
    if (!unequal.empty())
      table.note("Rows of {} and {} that differ in {} are not compared.", pass.name, pass.implements,
                 fmt::join(unequal, ", "));
  }
  return without_empty_columns(table);
}

// In the same frame, and with as many particles if both have any.
const BenchmarkRow* effect_beside(const Results& results, const BenchmarkRow& row, std::string_view effect) {
  return typical_row(where(timed_rows(results), [&](const BenchmarkRow& other) {
    return other.pass == effect && other.variant == "tuned" && other.label.empty() && other.sweep.empty() &&
           std::tie(other.width, other.height, other.format, other.cache) ==
               std::tie(row.width, row.height, row.format, row.cache) &&
           (row.count == 0 || other.count == 0 || row.count == other.count);
  }));
}

// Of the rows that have any of them beside them.
Table effects_table(const Results& results, const Rows& own) {
  Table table{
      "Your passes beside our tuned effects",
      columns({"row"}, {"yours", "lens", "× lens", "splash", "× splash", "rain", "× rain", "its count"})};
  for (const BenchmarkRow* row : own) {
    table.add_row(row->name, time_cell(*row));
    const BenchmarkRow* ours = nullptr;
    for (const char* effect : our_effects) {
      ours = effect_beside(results, *row, effect);
      ours == nullptr ? table.extend_row("", "")
                      : table.extend_row(time_cell(*ours), format_number(row->time / ours->time));
    }
    table.extend_row(ours == nullptr ? "" : format_count(ours->count));
  }
  return without_empty_columns(table);
}

Bars effect_bars(const Results& results, const Rows& own) {
  Bars bars;
  const BenchmarkRow* typical = typical_row(own);
  const auto add = [&](const BenchmarkRow* row, int colour) {
    if (row != nullptr)
      bars.bars.push_back(
          {pass_title(*row), row->time, time_cell(*row), job_of(*row), colour, has_wrong_output(*row)});
  };
  if (typical == nullptr) return bars;
  for (const OwnPass& pass : results.context.own_passes) {
    add(typical_row(where(own,
                          [&](const BenchmarkRow& row) {
                            return row.pass == pass.name && setting_of(row) == setting_of(*typical);
                          })),
        1);
  }
  for (const char* effect : our_effects) add(effect_beside(results, *typical, effect), 0);
  return bars;
}

}  // namespace

Section own_passes_section(const Results& results) {
  if (results.context.own_passes.empty()) return {};
  const Rows own = where(timed_rows(results), [&](const BenchmarkRow& row) {
    return std::ranges::count(results.context.own_passes, row.pass, &OwnPass::name) > 0 &&
           std::ranges::any_of(our_effects,
                               [&](const char* effect) { return effect_beside(results, row, effect); });
  });
  Table implemented = implemented_table(results);
  if (own.empty() && !implemented.rows.empty())
    implemented.note(
        "To see your passes beside our lens, splash and rain, add --filter "
        "'/own/|^(lens|splash|rain)/tuned/'.");
  return {"Your passes",
          "Each row stands beside the same row of the pass that it implements, and beside our effects in the "
          "same frame. "
          "Those draw other pictures, so they only give a scale.",
          {Box{"card", {effect_bars(results, own)}}, folded_if_long(implemented),
           folded_if_long(effects_table(results, own))}};
}

}  // namespace rainbench::reports
