#include "reports/verdict/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "support/error.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

constexpr const char* unjudged = "that the flags ask for could not run";

std::string what_happened(Status status) {
  if (status == Status::crash) return "crashed";
  if (status == Status::timeout) return "timed out";
  return status == Status::unexpected_pass ? "passed unexpectedly" : "failed";
}

std::vector<std::string> run_faults(const Results& results) {
  std::map<std::pair<std::string, std::string>, std::size_t> counts;
  for (const CaseResult& result : results.conformance) {
    if (fails(result.status)) ++counts[{"case", what_happened(result.status)}];
    if (is_unjudged(result)) ++counts[{"case", unjudged}];
  }
  for (const BenchmarkRow& row : results.benchmarks) {
    if (const std::string fault = fault_of(row); !fault.empty()) ++counts[{"row", fault}];
  }
  for (const UnmeasuredRow& row : results.unmeasured) {
    if (fails(row.status)) ++counts[{"row", what_happened(row.status)}];
    if (is_unjudged(row)) ++counts[{"row", unjudged}];
  }
  std::vector<std::string> faults;
  if (results.context.interrupted) faults.emplace_back("the run was interrupted");
  for (const auto& [fault, count] : counts)
    faults.push_back(counted(count, fault.first) + " " + fault.second);
  return faults;
}

Verdict compiled_verdict(const std::vector<CompiledShader>& shaders) {
  const std::size_t compiled = std::ranges::count(shaders, "", &CompiledShader::skipped);
  if (compiled == 0) return {false, "every shader was skipped"};
  const std::string skips =
      compiled < shaders.size() ? fmt::format(", {} skipped", shaders.size() - compiled) : "";
  return {true, fmt::format("{}{}; nothing was run or judged", counted(compiled, "shader"), skips), true};
}

}  // namespace

void refuse_repeated_names(const Results& results, const std::string& what) {
  const auto check = [&](const auto& entries, const char* kind) {
    std::set<std::string> names;
    for (const auto& entry : entries) {
      // Every shard draws its passes' pictures.
      if (!names.insert(entry.name).second && !entry.name.ends_with(picture_case("")))
        throw InputError(fmt::format("{} is damaged: it has two {} named '{}'", what, kind, entry.name));
    }
  };
  check(results.benchmarks, "rows");
  check(results.conformance, "cases");
  check(results.shaders, "shaders");
}

Verdict with_replacements(Verdict verdict, const Context& context) {
  std::vector<std::string> idle;
  for (const auto& [name, ran] : context.replacements) {
    if (!ran) idle.push_back(name);
  }
  if (!verdict.passed || idle.empty()) return verdict;
  return {idle.size() < context.replacements.size() || context.shard.count > 1,
          fmt::format("{}, but your {} never ran", verdict.reason, join(idle, " and "))};
}

Verdict with_bars(Verdict verdict, const Context& context) {
  std::map<std::string, std::vector<std::string>> passes;
  for (const OwnPass& pass : context.own_passes) passes[pass.bar].push_back(pass.name);
  for (const auto& [bar, names] : passes) verdict.reason += fmt::format(" ({}: {})", join(names, ", "), bar);
  return verdict;
}

std::string fault_of(const BenchmarkRow& row) {
  if (row.status == Status::fail) return "wrong";
  if (fails(row.status)) return what_happened(row.status);
  if (!has_valid_time(row)) return "without a valid time";
  return row.budget && !row.budget->met ? "over budget" : "";
}

Verdict verdict_of(const Results& results) {
  if (const auto faults = run_faults(results); !faults.empty())
    return with_bars({false, join(faults, ", ")}, results.context);

  const auto count = [&](Status status) -> std::size_t {
    return std::ranges::count(results.conformance, status, &CaseResult::status) +
           std::ranges::count(results.unmeasured, status, &UnmeasuredRow::status);
  };
  const std::size_t selected =
      results.conformance.size() + results.benchmarks.size() + results.unmeasured.size();
  if (selected == 0 && !results.shaders.empty()) return compiled_verdict(results.shaders);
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
  if (!results.unmeasured.empty() && std::ranges::all_of(results.benchmarks, is_ceiling))
    parts.emplace_back("but no pass was timed");
  return with_bars(with_replacements({true, join(parts, ", ")}, results.context), results.context);
}

std::string verdict_word(const Verdict& verdict) {
  if (!verdict.passed) return "FAIL";
  return verdict.only_compiled ? "COMPILED" : "PASS";
}

std::string verdict_line(const Verdict& verdict) { return verdict_word(verdict) + ": " + verdict.reason; }

}  // namespace rainbench::reports
