#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "reports/results/escape.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/tables/comparison.h"
#include "reports/tables/findings.h"
#include "reports/tables/summary.h"

namespace rainbench::reports {
namespace {

bool is_unremarkable(const ComparedRow& row) { return row.change == Change::same; }

Table sides_table(const Comparison& comparison) {
  const auto side = [](std::string_view role, const Context& context) {
    return fmt::format("{} {}; {}", role, device_label(context.device), run_label(context));
  };
  return {"Compared", {}, {}, {side("base:", comparison.base), side("new: ", comparison.next)}};
}

Table changes_table(const std::vector<ComparedRow>& rows) {
  Table table{"",
              {{"verdict"},
               {"name"},
               {"base", Align::right},
               {"new", Align::right},
               {"ratio", Align::right},
               {"interval", Align::right},
               {"note"}}};
  const auto time = [](const std::optional<double>& value) { return value ? format_time(*value) : ""; };
  for (const ComparedRow& row : rows) {
    table.rows.push_back({std::string(change_name(row.change)), row.name, time(row.base_time),
                          time(row.new_time), row.ratio ? fmt::format("{:.3f}", row.ratio->value) : "",
                          row.ratio ? fmt::format("{:.3f} to {:.3f}", row.ratio->low, row.ratio->high) : "",
                          row.detail});
  }
  return without_empty_columns(table);
}

// Only those that moved, with what fails last.
Table shader_changes_table(const Comparison& comparison) {
  std::vector<ComparedShader> shaders = comparison.shaders;
  std::ranges::stable_sort(shaders, std::greater{}, &ComparedShader::growth);
  Table table{"", {{"verdict"}, {"shader"}, {"change"}}};
  for (const ComparedShader& shader : shaders) {
    if (shader.growth != Growth::same || !shader.detail.empty())
      table.rows.push_back({std::string(growth_name(shader.growth)), shader.name, shader.detail});
  }
  return without_empty_columns(table);
}

Table new_failures_table(const Comparison& comparison) {
  constexpr std::size_t most_listed = 30;
  Table table = failure_table({.conformance = comparison.new_failures}, most_listed);
  table.title = table.rows.empty() ? "" : "New conformance failures";
  return table;
}

Table missing_cases_table(const Comparison& comparison) {
  constexpr std::size_t most_listed = 10;
  if (comparison.missing_cases.empty()) return {};
  Table table{"Missing cases", {{"name"}, {"reason"}}};
  for (const MissingCase& missing : comparison.missing_cases)
    table.rows.push_back({missing.name, missing.detail});
  if (table.rows.size() > most_listed) {
    table.notes.push_back(
        fmt::format("And {} more; --out lists all in compare.csv.", table.rows.size() - most_listed));
    table.rows.resize(most_listed);
  }
  return table;
}

}  // namespace

std::string console_summary(const Comparison& comparison) {
  // What needs attention comes last, beside the verdict.
  std::vector<ComparedRow> rows = comparison.rows;
  std::ranges::stable_sort(rows, {}, [](const ComparedRow& row) {
    return row.fails ? 2 : is_unremarkable(row) ? 0 : 1;
  });
  std::string text;
  for (const Table& table :
       {sides_table(comparison), changes_table(rows), shader_changes_table(comparison),
        new_failures_table(comparison), missing_cases_table(comparison), Table{.notes = comparison.notes}}) {
    if (const std::string part = to_console(table); !part.empty()) text += part + '\n';
  }
  return text + verdict_line(comparison.verdict) + '\n';
}

std::string markdown_summary(const Comparison& comparison) {
  std::vector<ComparedRow> changed;
  std::vector<ComparedRow> same;
  for (const ComparedRow& row : comparison.rows) (is_unremarkable(row) ? same : changed).push_back(row);
  std::ranges::stable_partition(changed, &ComparedRow::fails);
  Table sides = sides_table(comparison);
  sides.notes.insert(sides.notes.end(), comparison.notes.begin(), comparison.notes.end());
  Table folded = changes_table(same);
  folded.title = counted(same.size(), "row") + " the same";
  return fmt::format(
      "## rainbench compare {}\n\n{}{}{}{}{}{}", escape_markdown(verdict_line(comparison.verdict)),
      to_markdown(changes_table(changed)), to_markdown(shader_changes_table(comparison)),
      to_markdown(new_failures_table(comparison)), to_markdown(missing_cases_table(comparison)),
      to_markdown(sides), to_folded_markdown(folded));
}

Table data_table(const Comparison& comparison) {
  Table table{"",
              {{"name"},
               {"verdict"},
               {"fails"},
               {"base_us"},
               {"new_us"},
               {"ratio"},
               {"ratio_low"},
               {"ratio_high"},
               {"note"}}};
  const auto number = [](const std::optional<double>& value) {
    return value ? fmt::format("{}", *value) : "";
  };
  for (const ComparedRow& row : comparison.rows) {
    const auto of_ratio = [&](double Estimate::* part) {
      return row.ratio ? number((*row.ratio).*part) : "";
    };
    table.rows.push_back({row.name, std::string(change_name(row.change)), row.fails ? "true" : "false",
                          number(row.base_time), number(row.new_time), of_ratio(&Estimate::value),
                          of_ratio(&Estimate::low), of_ratio(&Estimate::high), row.detail});
  }
  for (const CaseResult& result : comparison.new_failures) {
    table.rows.push_back(
        {result.name, std::string(status_name(result.status)), "true", "", "", "", "", "", result.message});
  }
  for (const MissingCase& missing : comparison.missing_cases)
    table.rows.push_back({missing.name, "missing", "true", "", "", "", "", "", missing.detail});
  for (const ComparedShader& shader : comparison.shaders) {
    table.rows.push_back({shader.name, std::string(growth_name(shader.growth)),
                          fails(shader.growth) ? "true" : "false", "", "", "", "", "", shader.detail});
  }
  return table;
}

}  // namespace rainbench::reports
