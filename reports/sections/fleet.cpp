#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "reports/sections/sections.h"

// Whether the rain fits each device, and which failures stand.
namespace rainbench::reports {
namespace {

// The row that speaks for a device: a fit's answer, else the one that is nearest to its budget or furthest
// over it, else all the rain, else the costliest pass. Null if nothing was timed.
const BenchmarkRow* deciding_row(const Results& results) {
  const Rows budgeted = where(timed_rows(results), &BenchmarkRow::budget);
  if (!budgeted.empty()) {
    return std::ranges::max(budgeted, {}, [](const BenchmarkRow* row) {
      return std::tuple(!row->budget->met, row->fit.has_value(), row->time_at_most() / row->budget->limit);
    });
  }
  if (const BenchmarkRow* headline = headline_row(results)) return headline;
  const Rows passes = where(typical_rows(results), is_cost);
  if (passes.empty()) return nullptr;
  return std::ranges::max(passes, {}, [](const BenchmarkRow* row) {
    return std::tuple(!measures_peak(*row), row->width > 0, row->time);
  });
}

// What a compiler says, where nothing was timed.
std::string compiled_line(const std::vector<CompiledShader>& shaders) {
  std::string line = counted(std::ranges::count(shaders, "", &CompiledShader::skipped), "shader");
  const auto most = [&](auto figure) { return std::ranges::max(shaders, {}, figure).*figure; };
  if (const auto count = most(&CompiledShader::instructions))
    line += fmt::format(", up to {} instructions", *count);
  if (const auto count = most(&CompiledShader::registers))
    line += fmt::format(", up to {} registers", *count);
  const auto spills = [](const CompiledShader& shader) { return shader.spills.value_or(0) > 0; };
  if (most(&CompiledShader::spills))
    line += fmt::format(", {} with spills", std::ranges::count_if(shaders, spills));
  return line;
}

// A run that failed in any other way does not fit either: what failed may be what the budget is for.
Cell fleet_answer(const Results& run, const BenchmarkRow* row) {
  if (row != nullptr && has_wrong_output(*row)) return {"wrong output", Tone::bad};
  if (row != nullptr && row->budget && !row->budget->met) return {"over budget", Tone::bad};
  const Verdict verdict = verdict_of(run);
  if (!verdict.passed()) return {"failed", Tone::bad};
  if (row == nullptr) return {verdict.only_compiled ? "only compiled" : "not timed", Tone::muted};
  return row->budget ? Cell("fits", Tone::good) : Cell("no budget", Tone::muted);
}

}  // namespace

// Each device at its own size and refresh rate, against its own budget.
Section fleet_section(const Runs& latest) {
  if (latest.size() < 2) return {};
  Table table{"", columns({"device", "answer", "work", "configuration"},
                          {"time", "budget", "refresh", "of a frame", "a megapixel", "× copy"})};
  Bars budgeted{.full = 1};
  std::size_t fitting = 0;
  std::size_t untimed = 0;
  for (const Results* run : latest) {
    const BenchmarkRow* row = deciding_row(*run);
    const Cell answer = fleet_answer(*run, row);
    table.add_row(device_title(*run, latest), answer);
    if (row == nullptr) {
      if (!run->shaders.empty()) table.extend_row(compiled_line(run->shaders));
      untimed += answer.tone == Tone::bad ? 1 : 0;
      continue;
    }
    if (row->budget) {
      const double share = row->time_at_most() / row->budget->limit;
      budgeted.bars.push_back({device_title(*run, latest), share, format_percent(share), against_budget(*row),
                               0, !fault_of(*row).empty()});
    }
    fitting += answer.tone == Tone::good ? 1 : 0;
    BenchmarkRow shown = *row;
    if (row->sustained) shown.time = row->sustained->last;
    table.extend_row(fmt::format("{}, {}{}", pass_title(*row), job_of(*row),
                                 row->sustained ? ", after sustained load" : ""),
                     run->context.config, time_cell(shown), budget_cell(*row), refresh_of(run->context),
                     frame_share_of(shown, run->context), per_megapixel(shown), copy_ratio_of(*row));
  }
  table.title = budgeted.bars.empty() ? "No device was held to a budget"
                                      : fmt::format("The rain fits on {} of {} with a budget", fitting,
                                                    counted(budgeted.bars.size(), "device"));
  if (untimed > 0) table.title += fmt::format(", and {} failed without a time", counted(untimed, "device"));
  const Text note{
      "Each device has its own size and refresh rate. The last two columns take out the size, and the "
      "speed of its memory.",
      "note"};
  return {.blocks{Box{"card fleet",
                      {Text{table.title, "", "h2"}, budgeted, Listing{without_empty_columns(table)}, note}}}};
}

Section standing_section(const std::vector<Results>& runs) {
  constexpr std::size_t most_listed = 30;
  Table table{"Failures that no later run answers",
              columns({"device", "revision", "shaders", "date", "name", "what happened"})};
  for (const auto& [run, open] : standing_failures(runs)) {
    for (const Entry& entry : open) {
      table.add_row(run_title(run->context), run->context.revision, shaders_label(run->context),
                    run->context.date, entry.name, Cell(entry.reason, Tone::bad));
    }
  }
  if (table.rows.empty()) return {};
  return {"Earlier failures", "", {folded_if_long(without_empty_columns(at_most(most_listed, table)))}};
}

}  // namespace rainbench::reports
