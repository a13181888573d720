#include "reports/sections/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/sections/sections.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

std::string first_line(std::string_view text) { return split(trim(text), '\n').front(); }

bool has_unjudged(const Results& results) {
  const auto unjudged = [](const auto& entry) { return is_unjudged(entry); };
  return std::ranges::any_of(results.conformance, unjudged) ||
         std::ranges::any_of(results.unmeasured, unjudged);
}

Block failure_card(const CaseResult& result) {
  Blocks card{Text{fmt::format("{}: {}", status_name(result.status), result.name), "", "h3"},
              Text{result.message, "message"}, Text{result.worst ? describe(*result.worst) : "", "note"}};
  for (const std::string& note : result.notes) card.emplace_back(Text{note, "note"});
  card.emplace_back(Pictures{result.pictures, Fidelity::exact, "", error_picture_key});
  card.emplace_back(Text{result.reproduce, "command", "pre"});
  card.emplace_back(Text{result.export_command, "command", "pre"});
  card.emplace_back(Fold{"The driver's output", {Text{result.driver_output, "", "pre"}}});
  return Box{"card failure", card};
}

}  // namespace

std::string describe(const WorstValue& worst) {
  return fmt::format(
      "Worst value{} at ({}, {}), channel {}: expected {:.7g} ± {:.3g}, got {:.7g}; {} ULPs, {} {}",
      worst.stage.empty() ? "" : " of " + worst.stage, worst.x, worst.y, worst.channel, worst.expected,
      worst.bound, worst.actual, format_number(worst.ulps), format_number(worst.share),
      worst.share <= 1 ? "of the bound before the last store" : "times the bound");
}

std::string describe(const BenchmarkRow& row) {
  const TimeUnit unit = time_unit_of(row);
  std::string text = unit(row.time);
  if (row.budget)
    text += fmt::format(" (at most {}) against a budget of {}", unit(row.time_at_most()),
                        unit(row.budget->limit));
  return join_filled({text, row.message}, "; ");
}

std::vector<CaseResult> failures_of(const Results& results) {
  std::vector<CaseResult> failures;
  for (const CaseResult& result : results.conformance) {
    if (fails(result.status)) failures.push_back(result);
  }
  const auto add = [&](const auto& row, const std::string& message) -> CaseResult& {
    CaseResult failure{row.name, fails(row.status) ? row.status : Status::fail, row.seconds, message};
    failure.driver_output = row.driver_output;
    failure.reproduce = row.reproduce;
    return failures.emplace_back(failure);
  };
  for (const BenchmarkRow& row : results.benchmarks) {
    if (!fault_of(row).empty()) add(row, fault_of(row) + ": " + describe(row)).notes = row.notes;
  }
  for (const UnmeasuredRow& row : results.unmeasured) {
    if (fails(row.status)) add(row, row.reason);
  }
  return failures;
}

Table failure_table(const std::vector<CaseResult>& failures, std::size_t most) {
  Table table{"Failures", columns({"status", "name", "what happened"})};
  for (const CaseResult& failure : failures)
    table.add_row(Cell(status_name(failure.status), Tone::bad), failure.name, first_line(failure.message));
  return at_most(most, table, ", all in results.json");
}

// The text has the first failure in detail, and the page has more.
Section failures_section(const Results& results) {
  constexpr std::size_t most_on_screen = 5, most_lines = 8, most_cards = 20, most_on_page = 500;
  const std::vector<CaseResult> failures = failures_of(results);
  if (failures.empty()) return {};
  Table table;
  const std::vector<std::string> lines = split(trim(failures[0].message), '\n');
  for (std::size_t i = 1; i < std::min(lines.size(), most_lines); ++i)
    table.note("{}: {}", failures[0].name, lines[i]);
  if (!failures[0].reproduce.empty()) table.note("Reproduce the first with: {}", failures[0].reproduce);
  if (!failures[0].export_command.empty())
    table.note("Export it for a bug report with: {}", failures[0].export_command);

  const auto in_text = [&](Table some, Shown shown) {
    some.notes.insert(some.notes.end(), table.notes.begin(), table.notes.end());
    return Listing{some, shown};
  };
  const Listing index{failure_table(failures, most_on_page), page_only};
  Blocks blocks{in_text(failure_table(failures, most_on_screen), first_screen_only),
                in_text(failure_table(failures), {.on_page = false, .screen = Screen::full}),
                Box{"card index", {index}}};
  for (std::size_t i = 0; i < std::min(failures.size(), most_cards); ++i)
    blocks.push_back(failure_card(failures[i]));
  const std::string lead = fmt::format("The first {} are shown in detail.", most_cards);
  return {"Failures", failures.size() > most_cards ? lead : "", blocks};
}

Table exception_table(const Results& results) {
  std::map<std::pair<Status, std::string>, std::vector<std::string>> names;
  const auto add = [&](Status status, const std::string& name, const std::string& reason) {
    if (status != Status::pass && !fails(status)) names[{status, first_line(reason)}].push_back(name);
  };
  for (const CaseResult& result : results.conformance) add(result.status, result.name, result.message);
  for (const BenchmarkRow& row : results.benchmarks) add(row.status, row.name, row.message);
  for (const UnmeasuredRow& row : results.unmeasured) add(row.status, row.name, row.reason);

  Table table{"Skipped, flaky or expected to fail", columns({"status", "name", "reason"})};
  for (const auto& [key, sharing] : names) {
    const std::string others = sharing.size() > 1 ? fmt::format(" and {} more", sharing.size() - 1) : "";
    table.add_row(Cell(status_name(key.first), Tone::warning), sharing[0] + others, key.second);
  }
  if (has_unjudged(results))
    table.note("A skip of what your own flags describe fails the run, unless --skips lists it.");
  return without_empty_columns(table);
}

// The others have them last, with all the data.
Section exceptions_section(const Results& results) {
  Shown shown = terminal_only;
  if (!has_unjudged(results)) shown.screen = if_narrow(results);
  return {.blocks{Listing{exception_table(results), shown}}};
}

}  // namespace rainbench::reports
