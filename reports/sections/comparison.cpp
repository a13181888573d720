#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "reports/sections/findings.h"
#include "reports/sections/report.h"

namespace rainbench::reports {
namespace {

bool is_unremarkable(const Compared& row) { return row.change == Change::same; }

Table changes_table(const std::vector<Compared>& rows, const std::string& title = "") {
  Table table{title, columns({"verdict", "name"}, {"base", "new", "ratio", "interval"}, {"note"})};
  const auto time = [](const std::optional<double>& value) { return value ? time_cell(*value) : Cell(); };
  for (const Compared& row : rows) {
    table.add_row(change_name(row.change), row.name, time(row.base_time), time(row.new_time),
                  row.ratio ? fmt::format("{:.3f}", row.ratio->value) : "",
                  row.ratio ? fmt::format("{:.3f} to {:.3f}", row.ratio->low, row.ratio->high) : "",
                  row.detail);
  }
  return without_empty_columns(table);
}

// Only those that moved, with what fails last.
Table shader_changes_table(const Comparison& comparison) {
  std::vector<Compared> shaders = comparison.shaders;
  std::ranges::stable_sort(shaders, std::greater{}, &Compared::change);
  Table table{"", columns({"verdict", "shader", "change"})};
  for (const Compared& shader : shaders) {
    if (!is_unremarkable(shader) || !shader.detail.empty())
      table.add_row(change_name(shader.change), shader.name, shader.detail);
  }
  return without_empty_columns(table);
}

// What needs attention stands beside the verdict: first in Markdown, and last in the terminal.
Section changes_section(const Comparison& comparison) {
  constexpr std::size_t most_missing = 10;
  std::vector<Compared> all = comparison.rows;
  std::ranges::stable_sort(all, {},
                           [](const Compared& row) { return std::pair(row.fails, !is_unremarkable(row)); });
  std::vector<Compared> changed = comparison.rows;
  std::erase_if(changed, is_unremarkable);
  std::ranges::stable_partition(changed, &Compared::fails);
  Table failures = failure_table(comparison.new_failures);
  failures.title = "New conformance failures";
  Table missing{"Missing cases", columns({"name", "reason"})};
  for (const Compared& one : comparison.missing_cases) missing.add_row(one.name, one.detail);
  return {.blocks{Listing{changes_table(all), terminal_only}, Listing{changes_table(changed), markdown_only},
                  Listing{shader_changes_table(comparison)}, Listing{failures},
                  Listing{at_most(most_missing, missing, "; --out lists all in compare.csv")},
                  Listing{{.notes = comparison.notes}, terminal_only}}};
}

// What was compared, and in Markdown what stayed the same.
Section sides_section(const Comparison& comparison) {
  Table sides{"Compared"};
  sides.note("base: {}; {}", device_label(comparison.base.device), run_label(comparison.base));
  sides.note("new:  {}; {}", device_label(comparison.next.device), run_label(comparison.next));
  Table with_notes = sides;
  with_notes.notes.insert(with_notes.notes.end(), comparison.notes.begin(), comparison.notes.end());
  std::vector<Compared> same = comparison.rows;
  std::erase_if(same, std::not_fn(is_unremarkable));
  const Table table = changes_table(same, counted(same.size(), "row") + " the same");
  return {.blocks{Listing{sides, terminal_only}, Listing{with_notes, markdown_only},
                  Listing{table, {.in_terminal = false, .folded = true}}}};
}

}  // namespace

Report report_of(const Comparison& comparison) {
  Report report{"rainbench compare", comparison.verdict};
  report.sections = {changes_section(comparison), sides_section(comparison)};
  return report;
}

}  // namespace rainbench::reports
