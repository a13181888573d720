#include "reports/verdict/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/results/status.h"
#include "reports/tables/units.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

std::string what_happened(Status status) {
  if (status == Status::crash) return "crashed";
  if (status == Status::timeout) return "timed out";
  return status == Status::unexpected_pass ? "passed unexpectedly" : "failed";
}

std::vector<std::string> run_faults(const Results& results) {
  std::map<std::pair<std::string, std::string>, std::size_t> counts;
  for (const CaseResult& result : results.conformance) {
    if (fails(result.status)) ++counts[{"case", what_happened(result.status)}];
  }
  for (const BenchmarkRow& row : results.benchmarks) {
    if (const std::string fault = fault_of(row); !fault.empty()) ++counts[{"row", fault}];
  }
  for (const UnmeasuredRow& row : results.unmeasured) {
    if (fails(row.status)) ++counts[{"row", what_happened(row.status)}];
  }
  std::vector<std::string> faults;
  if (results.context.interrupted) faults.emplace_back("the run was interrupted");
  for (const auto& [fault, count] : counts)
    faults.push_back(counted(count, fault.first) + " " + fault.second);
  return faults;
}

}  // namespace

bool has_valid_time(const BenchmarkRow& row) {
  const auto is_time = [](double time) { return std::isfinite(time) && time > 0; };
  return is_time(row.time) && std::isfinite(row.host_time) && !row.samples.empty() &&
         std::ranges::all_of(row.samples, is_time);
}

std::string fault_of(const BenchmarkRow& row) {
  if (row.status == Status::fail) return "wrong";
  if (fails(row.status)) return what_happened(row.status);
  if (!has_valid_time(row)) return "without a valid time";
  return row.budget && !row.budget->met ? "over budget" : "";
}

Verdict verdict_of(const Results& results) {
  if (const auto faults = run_faults(results); !faults.empty()) return {false, join(faults, ", ")};

  const auto count = [&](Status status) -> std::size_t {
    return std::ranges::count(results.conformance, status, &CaseResult::status) +
           std::ranges::count(results.unmeasured, status, &UnmeasuredRow::status);
  };
  const std::size_t selected =
      results.conformance.size() + results.benchmarks.size() + results.unmeasured.size();
  if (selected == 0) return {false, "nothing was selected"};
  if (selected == count(Status::skip)) return {false, "everything was skipped"};

  std::vector<std::string> parts;
  const auto mention = [&](std::size_t number, const std::string& text) {
    if (number > 0) parts.push_back(text);
  };
  const auto with_rows = [&](Status status) {
    return count(status) + std::ranges::count(results.benchmarks, status, &BenchmarkRow::status);
  };
  mention(count(Status::pass), counted(count(Status::pass), "case") + " passed");
  mention(results.benchmarks.size(), counted(results.benchmarks.size(), "row") + " measured");
  mention(with_rows(Status::expected_fail), counted(with_rows(Status::expected_fail), "expected failure"));
  mention(with_rows(Status::flake), counted(with_rows(Status::flake), "flake"));
  mention(count(Status::skip), fmt::format("{} skipped", count(Status::skip)));
  return {true, join(parts, ", ")};
}

std::string verdict_line(const Verdict& verdict) {
  return (verdict.passed ? "PASS: " : "FAIL: ") + verdict.reason;
}

}  // namespace rainbench::reports
