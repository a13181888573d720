#include "reports/tables/fleet.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/results/escape.h"
#include "reports/results/groups.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/tables/budget.h"
#include "reports/tables/shaders.h"
#include "reports/tables/summary.h"
#include "reports/tables/timing.h"
#include "reports/verdict/compare.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

constexpr const char* absent_note = "A dash: not measured, or measured with other parameters or inputs.";

Cell time_or_dash(const BenchmarkRow* row) {
  return row != nullptr ? time_cell(*row) : Cell("–", Tone::muted);
}

void explain_dashes(Table& table, const std::vector<RowAcrossRuns>& rows) {
  const auto has_gap = [](const RowAcrossRuns& row) { return std::ranges::count(row.rows, nullptr) > 0; };
  if (std::ranges::any_of(rows, has_gap)) table.notes.emplace_back(absent_note);
}

bool has_row(const Results& run, const std::string& name) {
  return std::ranges::count(run.benchmarks, name, &BenchmarkRow::name) > 0;
}

// What a compiler says, where nothing was timed.
std::string compiled_line(const Results& run) {
  std::vector<std::string> parts{
      counted(std::ranges::count(run.shaders, "", &CompiledShader::skipped), "shader")};
  if (const auto most = std::ranges::max(run.shaders, {}, &CompiledShader::instructions).instructions)
    parts.push_back(fmt::format("up to {} instructions", *most));
  if (const auto most = std::ranges::max(run.shaders, {}, &CompiledShader::registers).registers)
    parts.push_back(fmt::format("up to {} registers", *most));
  if (std::ranges::max(run.shaders, {}, &CompiledShader::spills).spills) {
    parts.push_back(
        fmt::format("{} with spills", std::ranges::count_if(run.shaders, [](const CompiledShader& shader) {
                      return shader.spills.value_or(0) > 0;
                    })));
  }
  return join(parts, ", ");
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

std::vector<Table> fleet_overview(const std::vector<Results>& runs) {
  std::vector<Table> tables{runs_table(runs)};
  const std::vector<const Results*> latest = latest_runs(runs);
  if (latest.size() > 1) {
    tables.insert(tables.begin(), fleet_table(latest));
    const std::vector<RowAcrossRuns> typical = typical_across(latest);
    const auto of_one_size = [&](const RowAcrossRuns& line) {
      return std::ranges::all_of(latest, [&](const Results* run) {
        return run->benchmarks.empty() || has_row(*run, line.lead->name);
      });
    };
    tables.push_back(std::ranges::any_of(typical, of_one_size) ? devices_table(latest, typical)
                                                               : passes_table(latest));
  }
  for (const History& history : by_device(runs)) {
    if (history.size() > 1) tables.push_back(trend_table(history));
  }
  tables.push_back(standing_table(runs));
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  for (const Table& table : shaders_side_by_side(runs)) tables.push_back(table);
  return tables;
}

}  // namespace

Table runs_table(const std::vector<Results>& runs) {
  Table table{"Runs", {{"verdict"}, {"device"}, {"driver"}, {"commit"}, {"shaders"}, {"date"}, {"outcome"}}};
  for (const History& history : by_device(runs)) {
    for (const Results* run : history) {
      const Verdict verdict = verdict_of(*run);
      const Context& context = run->context;
      const Tone tone = verdict.passed() ? Tone::good : Tone::bad;
      table.rows.push_back({Cell(verdict_word(verdict), verdict.only_compiled ? Tone::plain : tone),
                            run_title(context), driver_label(context.device), context.commit,
                            shaders_label(context), context.date, verdict.reason});
    }
  }
  return without_empty_columns(table);
}

Table standing_table(const std::vector<Results>& runs) {
  constexpr std::size_t most_listed = 30;
  Table table{"Failures that no later run answers",
              {{"device"}, {"shaders"}, {"date"}, {"name"}, {"what happened"}}};
  for (const auto& [run, open] : standing_failures(runs)) {
    for (const Entry& entry : open) {
      table.rows.push_back({run_title(run->context), shaders_label(run->context), run->context.date,
                            entry.name, Cell(entry.reason, Tone::bad)});
    }
  }
  if (table.rows.size() > most_listed) {
    table.notes.push_back(fmt::format("And {} more.", table.rows.size() - most_listed));
    table.rows.resize(most_listed);
  }
  return table;
}

std::string device_title(const Results& run, const std::vector<const Results*>& among) {
  const std::string title = run_title(run.context);
  const auto namesakes =
      std::ranges::count_if(among, [&](const Results* other) { return run_title(other->context) == title; });
  return namesakes > 1 ? fmt::format("{}, {}", title, run.context.device.driver) : title;
}

Table fleet_table(const std::vector<const Results*>& latest) {
  Table table{"", {{"device"}, {"answer"}, {"work"}, {"configuration"}}};
  for (const char* title : {"time", "budget", "refresh", "of a frame", "a megapixel", "× copy"})
    table.columns.push_back({title, Align::right});
  std::size_t budgeted = 0;
  std::size_t fitting = 0;
  std::size_t untimed = 0;
  for (const Results* run : latest) {
    const BenchmarkRow* row = deciding_row(*run);
    const Cell answer = fleet_answer(*run, row);
    std::vector<Cell>& line = table.rows.emplace_back(std::vector<Cell>{device_title(*run, latest), answer});
    if (row == nullptr) {
      if (!run->shaders.empty()) line.emplace_back(compiled_line(*run));
      untimed += answer.tone == Tone::bad ? 1 : 0;
      continue;
    }
    budgeted += row->budget ? 1 : 0;
    fitting += answer.tone == Tone::good ? 1 : 0;
    BenchmarkRow shown = *row;
    if (row->sustained) shown.time = row->sustained->last;
    line.insert(line.end(),
                {fmt::format("{}, {}{}", pass_title(*row), job_of(*row),
                             row->sustained ? ", after sustained load" : ""),
                 run->context.config, time_cell(shown), row->budget ? format_time(row->budget->limit) : "",
                 refresh_of(run->context),
                 is_one_frames_work(*row) ? format_percent(shown.time / frame_time(run->context)) : "",
                 per_megapixel(shown), row->copy_ratio ? format_number(*row->copy_ratio) : ""});
  }
  table.title = budgeted == 0 ? "No device was held to a budget"
                              : fmt::format("The rain fits on {} of {} with a budget", fitting,
                                            counted(budgeted, "device"));
  if (untimed > 0) table.title += fmt::format(", and {} failed without a time", counted(untimed, "device"));
  return without_empty_columns(table);
}

std::vector<RowAcrossRuns> passes_across(const std::vector<const Results*>& latest) {
  std::vector<RowAcrossRuns> passes = typical_across(latest);
  for (RowAcrossRuns& pass : passes) {
    const auto of_pass = [&](const BenchmarkRow& row) { return pass_title(row) == pass_title(*pass.lead); };
    for (std::size_t i = 0; i < latest.size(); ++i) {
      if (!has_row(*latest[i], pass.lead->name))
        pass.rows[i] = typical_row(where(timed_rows(*latest[i]), of_pass));
    }
  }
  return passes;
}

Table passes_table(const std::vector<const Results*>& latest) {
  Table table{"Each pass, at each device's own size", {{"pass"}, {"device"}, {"work"}}};
  for (const char* title : {"time", "a megapixel", "× copy"}) table.columns.push_back({title, Align::right});
  for (const RowAcrossRuns& pass : passes_across(latest)) {
    for (std::size_t i = 0; i < latest.size(); ++i) {
      const BenchmarkRow* row = pass.rows[i];
      if (row == nullptr) continue;
      table.rows.push_back({pass_title(*row), device_title(*latest[i], latest),
                            fmt::format("{}, {}", mode_of(*row), job_of(*row)), time_cell(*row),
                            per_megapixel(*row), row->copy_ratio ? format_number(*row->copy_ratio) : ""});
    }
  }
  return table;
}

std::vector<RowAcrossRuns> shared_rows(std::vector<RowAcrossRuns> rows,
                                       const std::vector<const Results*>& runs) {
  std::erase_if(rows, [&](const RowAcrossRuns& line) {
    return std::ranges::count_if(runs, [&](const Results* run) { return has_row(*run, line.lead->name); }) <
           2;
  });
  return rows;
}

std::vector<RowAcrossRuns> rows_across(const std::vector<const Results*>& runs) {
  std::vector<RowAcrossRuns> across;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = runs.size(); i-- > 0;) {
    for (const BenchmarkRow* row : timed_rows(*runs[i])) {
      const auto [place, is_new] = places.try_emplace(row->name, across.size());
      if (is_new) across.push_back({row, Rows(runs.size())});
      RowAcrossRuns& line = across[place->second];
      if (workload_difference(*line.lead, *row).empty()) line.rows[i] = row;
    }
  }
  return across;
}

std::vector<RowAcrossRuns> typical_across(const std::vector<const Results*>& runs) {
  const std::vector<RowAcrossRuns> across = rows_across(runs);
  const auto gaps = [](const RowAcrossRuns* line) { return std::ranges::count(line->rows, nullptr); };
  std::vector<RowAcrossRuns> typical;
  for (const auto& lines :
       group_by(pointers_to(across), [](const RowAcrossRuns& line) { return pass_title(*line.lead); })) {
    const auto fewest_gaps = gaps(*std::ranges::min_element(lines, {}, gaps));
    Rows candidates;
    for (const RowAcrossRuns* line : lines) {
      if (gaps(line) == fewest_gaps) candidates.push_back(line->lead);
    }
    const BenchmarkRow* lead = typical_row(candidates);
    if (is_cost(*lead)) typical.push_back(**std::ranges::find(lines, lead, &RowAcrossRuns::lead));
  }
  return typical;
}

Table devices_table(const std::vector<const Results*>& latest, const std::vector<RowAcrossRuns>& rows) {
  Table table{"Devices side by side", {{"row"}}};
  for (const Results* run : latest) table.columns.push_back({device_title(*run, latest), Align::right});
  for (const RowAcrossRuns& line : rows) {
    std::vector<Cell>& cells = table.rows.emplace_back(1, line.lead->name);
    for (const BenchmarkRow* row : line.rows) cells.push_back(time_or_dash(row));
  }
  explain_dashes(table, rows);
  return table;
}

Table trend_table(const History& history) {
  const std::vector<RowAcrossRuns> passes = typical_across(history);
  if (passes.empty()) return {};
  Table table{"Trend on " + run_title(history.back()->context),
              {{"commit"}, {"shaders"}, {"date"}, {"driver"}}};
  for (const RowAcrossRuns& pass : passes) table.columns.push_back({pass_title(*pass.lead), Align::right});
  for (std::size_t i = 0; i < history.size(); ++i) {
    const Context& context = history[i]->context;
    std::vector<Cell>& cells = table.rows.emplace_back();
    cells = {context.commit, shaders_label(context), context.date, context.device.driver_version};
    for (const RowAcrossRuns& pass : passes) cells.push_back(time_or_dash(pass.rows[i]));
  }
  explain_dashes(table, passes);
  return without_empty_columns(table);
}

std::string console_summary(const std::vector<Results>& runs) {
  if (runs.size() == 1) return console_summary(runs[0]);
  std::string text;
  for (const Table& table : fleet_overview(runs)) text += to_console(table) + '\n';
  return text + verdict_line(fleet_verdict(runs)) + '\n';
}

std::string markdown_summary(const std::vector<Results>& runs) {
  if (runs.size() == 1) return markdown_summary(runs[0]);
  std::string text = fmt::format("# rainbench {}\n\n", escape_markdown(verdict_line(fleet_verdict(runs))));
  for (const Table& table : fleet_overview(runs)) text += to_markdown(table);
  for (const Results* run : latest_runs(runs)) text += markdown_summary(*run);
  return text;
}

}  // namespace rainbench::reports
