#include "reports/tables/fleet.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/results/escape.h"
#include "reports/results/groups.h"
#include "reports/results/units.h"
#include "reports/tables/shaders.h"
#include "reports/tables/summary.h"
#include "reports/tables/timing.h"
#include "reports/verdict/compare.h"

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

std::vector<Table> fleet_overview(const std::vector<Results>& runs) {
  std::vector<Table> tables{runs_table(runs)};
  const std::vector<const Results*> latest = latest_runs(runs);
  if (latest.size() > 1) tables.push_back(devices_table(latest, typical_across(latest)));
  for (const History& history : by_device(runs)) {
    if (history.size() > 1) tables.push_back(trend_table(history));
  }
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
      const Tone tone = verdict.passed ? Tone::good : Tone::bad;
      table.rows.push_back({Cell(verdict_word(verdict), verdict.only_compiled ? Tone::plain : tone),
                            device_label(context.device), driver_label(context.device), context.commit,
                            context.shader_hash, context.date, verdict.reason});
    }
  }
  return without_empty_columns(table);
}

std::string device_title(const Results& run, const std::vector<const Results*>& among) {
  const DeviceIdentity& device = run.context.device;
  const auto namesakes = std::ranges::count_if(
      among, [&](const Results* other) { return other->context.device.name == device.name; });
  return namesakes > 1 ? fmt::format("{}, {}", device_label(device), device.driver) : device_label(device);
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
  Table table{"Trend on " + device_label(history.back()->context.device),
              {{"commit"}, {"shaders"}, {"date"}, {"driver"}}};
  for (const RowAcrossRuns& pass : passes) table.columns.push_back({pass_title(*pass.lead), Align::right});
  for (std::size_t i = 0; i < history.size(); ++i) {
    const Context& context = history[i]->context;
    std::vector<Cell>& cells = table.rows.emplace_back();
    cells = {context.commit, context.shader_hash, context.date, context.device.driver_version};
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
