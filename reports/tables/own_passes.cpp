#include "reports/tables/own_passes.h"

#include <fmt/format.h>

#include <set>

#include "reports/results/selection.h"
#include "reports/results/units.h"
#include "reports/tables/timing.h"

namespace rainbench::reports {

Table own_pass_table(const Results& results) {
  Table table{"Your passes", {{"row"}}};
  for (const char* title : {"yours", "95%", "our tuned", "95%", "× tuned", "our plain", "95%", "× plain"})
    table.columns.push_back({title, Align::right});
  for (const OwnPass& pass : results.context.own_passes) {
    std::set<std::string> unequal;
    for (const BenchmarkRow* row :
         where(timed_rows(results), [&](const BenchmarkRow& each) { return each.pass == pass.name; })) {
      std::vector<Cell>& cells =
          table.rows.emplace_back(std::vector<Cell>{row->name, time_cell(*row), interval_of(*row)});
      BenchmarkRow ours = *row;
      ours.pass = pass.implements;
      for (const BenchmarkRow& other : results.benchmarks) {
        if (other.pass != ours.pass || other.label != ours.label || other.sweep != ours.sweep) continue;
        for (const std::string& name : unequal_parameters(ours, other)) unequal.insert(name);
      }
      for (const char* variant : {"tuned", "plain"}) {
        const BenchmarkRow* beside = in_variant(results, ours, variant);
        cells.push_back(beside != nullptr ? time_cell(*beside) : Cell());
        cells.emplace_back(beside != nullptr ? interval_of(*beside) : "");
        cells.emplace_back(beside != nullptr ? format_number(row->time / beside->time) : "");
      }
    }
    table.notes.push_back(pass.implements.empty() ? fmt::format("{} has {}.", pass.name, pass.bar)
                                                  : fmt::format("{} implements {}, and is judged by {}.",
                                                                pass.name, pass.implements, pass.bar));
    if (!unequal.empty()) {
      table.notes.push_back(fmt::format("Rows of {} and {} that differ in {} are not compared.", pass.name,
                                        pass.implements, fmt::join(unequal, ", ")));
    }
  }
  return without_empty_columns(table);
}

}  // namespace rainbench::reports
