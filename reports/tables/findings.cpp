#include "reports/tables/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/results/groups.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/verdict.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

std::string first_line(std::string_view text) { return split(trim(text), '\n').front(); }

bool is_worse(const WorstValue& value, const WorstValue& than) {
  return std::isnan(value.share) || value.share > than.share;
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
  std::string text = format_time(row.time);
  if (row.budget) {
    text += fmt::format(" (at most {}) against a budget of {}", format_time(row.time_at_most()),
                        format_time(row.budget->limit));
  }
  return row.message.empty() ? text : fmt::format("{}; {}", text, row.message);
}

std::vector<CaseResult> failures_of(const Results& results) {
  std::vector<CaseResult> failures;
  for (const CaseResult& result : results.conformance) {
    if (fails(result.status)) failures.push_back(result);
  }
  for (const BenchmarkRow& row : results.benchmarks) {
    const std::string fault = fault_of(row);
    if (fault.empty()) continue;
    failures.push_back({.name = row.name,
                        .status = fails(row.status) ? row.status : Status::fail,
                        .message = fmt::format("{}: {}", fault, describe(row)),
                        .notes = row.notes,
                        .driver_output = row.driver_output,
                        .reproduce = row.reproduce});
  }
  for (const UnmeasuredRow& row : results.unmeasured) {
    if (!fails(row.status)) continue;
    failures.push_back({.name = row.name,
                        .status = row.status,
                        .message = row.reason,
                        .driver_output = row.driver_output,
                        .reproduce = row.reproduce});
  }
  return failures;
}

Table failure_table(const Results& results, std::size_t most) {
  Table table{"Failures", {{"status"}, {"name"}, {"what happened"}}};
  for (const CaseResult& failure : failures_of(results)) {
    table.rows.push_back(
        {{std::string(status_name(failure.status)), Tone::bad}, failure.name, first_line(failure.message)});
  }
  if (table.rows.size() > most) {
    table.notes.push_back(fmt::format("And {} more, all in results.json.", table.rows.size() - most));
    table.rows.resize(most);
  }
  return table;
}

Table exception_table(const Results& results) {
  std::map<std::pair<Status, std::string>, std::vector<std::string>> names;
  const auto add = [&](Status status, const std::string& name, const std::string& reason) {
    if (status != Status::pass && !fails(status)) names[{status, first_line(reason)}].push_back(name);
  };
  for (const CaseResult& result : results.conformance) add(result.status, result.name, result.message);
  for (const BenchmarkRow& row : results.benchmarks) add(row.status, row.name, row.message);
  for (const UnmeasuredRow& row : results.unmeasured) add(row.status, row.name, row.reason);

  Table table{"Skipped, flaky or expected to fail", {{"status"}, {"name"}, {"reason"}}};
  for (const auto& [key, sharing] : names) {
    const std::string others = sharing.size() > 1 ? fmt::format(" and {} more", sharing.size() - 1) : "";
    table.rows.push_back(
        {{std::string(status_name(key.first)), Tone::warning}, sharing[0] + others, key.second});
  }
  const auto unjudged = [](const auto& entry) { return is_unjudged(entry); };
  if (std::ranges::any_of(results.conformance, unjudged) || std::ranges::any_of(results.unmeasured, unjudged))
    table.notes.emplace_back(
        "A skip of what your own flags describe fails the run, unless --skips lists it.");
  return without_empty_columns(table);
}

std::vector<PassConformance> conformance_by_pass(const Results& results) {
  const auto pass_of = [](const CaseResult& result) { return result.name.substr(0, result.name.find('/')); };
  std::vector<PassConformance> passes;
  for (const auto& cases : group_by(pointers_to(results.conformance), pass_of)) {
    PassConformance& pass = passes.emplace_back(PassConformance{pass_of(*cases[0]), cases.size()});
    for (const CaseResult* result : cases) {
      pass.passed += result->status == Status::pass ? 1 : 0;
      pass.failed += fails(result->status) ? 1 : 0;
      if (result->worst && (pass.worst == nullptr || is_worse(*result->worst, *pass.worst->worst)))
        pass.worst = result;
    }
  }
  return passes;
}

Table conformance_table(const Results& results) {
  Table table{"Conformance",
              {{"pass"},
               {"cases", Align::right},
               {"passed", Align::right},
               {"failed", Align::right},
               {"other", Align::right},
               {"worst error / bound", Align::right},
               {"in case"}}};
  const auto unless_zero = [](std::size_t count) { return count > 0 ? std::to_string(count) : ""; };
  for (const PassConformance& pass : conformance_by_pass(results)) {
    std::vector<Cell>& row = table.rows.emplace_back();
    row = {pass.pass,
           std::to_string(pass.cases),
           std::to_string(pass.passed),
           {unless_zero(pass.failed), Tone::bad},
           {unless_zero(pass.cases - pass.passed - pass.failed), Tone::warning}};
    if (pass.worst == nullptr) continue;
    const double share = pass.worst->worst->share;
    row.emplace_back(format_number(share), share <= 1 ? Tone::plain : Tone::bad);
    row.emplace_back(share == 0 ? "" : pass.worst->name, Tone::muted);
  }
  return without_empty_columns(table);
}

}  // namespace rainbench::reports
