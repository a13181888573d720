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

std::string what_happened(Status status) {
  if (status == Status::crash) return "crashed";
  if (status == Status::timeout) return "timed out";
  return status == Status::unexpected_pass ? "passed unexpectedly" : "failed";
}

// A case, or a row that may have no time.
void enter_outcome(Ledger& ledger, const char* kind, const auto& record) {
  if (fails(record.status)) return ledger.fail({kind, record.name, what_happened(record.status)});
  if (is_unjudged(record)) return ledger.fail({kind, record.name, "that the flags ask for could not run"});
  record.status == Status::skip ? ledger.excuse({kind, record.name}) : ledger.tick({kind, record.name});
}

void enter_evidence(Ledger& ledger, const std::string& name, const Evidence& evidence) {
  for (const std::string& shader : evidence.replacements) ledger.tick({kinds::replacement, shader});
  if (evidence.judged_pass) ledger.tick({kinds::pass, pass_in(name)});
}

void enter_row(Ledger& ledger, const BenchmarkRow& row) {
  const std::string fault = fault_of(row);
  fault.empty() ? ledger.tick({kinds::row, row.name}) : ledger.fail({kinds::row, row.name, fault});
  enter_evidence(ledger, row.name, row.evidence);
  ledger.tick({kinds::timed_pass, row.pass});
  if (row.budget && !row.empty_sky) ledger.tick({kinds::budget, row.name});
  if (row.timeline) ledger.tick({kinds::timeline, row.pass});
  if (row.fit) ledger.tick({kinds::fit, row.fit->parameter});
}

bool is_only_compiled(const Results& results) {
  return results.conformance.empty() && results.benchmarks.empty() && results.unmeasured.empty() &&
         !results.shaders.empty();
}

std::string compiled_summary(const std::vector<CompiledShader>& shaders) {
  const std::size_t compiled = std::ranges::count(shaders, "", &CompiledShader::skipped);
  const std::string skips =
      compiled < shaders.size() ? fmt::format(", {} skipped", shaders.size() - compiled) : "";
  return fmt::format("{}{}; nothing was run or judged", counted(compiled, "shader"), skips);
}

std::string run_summary(const Results& results) {
  std::map<Status, std::size_t> of_rows, others;
  for (const BenchmarkRow& row : results.benchmarks) ++of_rows[row.status];
  for (const CaseResult& result : results.conformance) ++others[result.status];
  for (const UnmeasuredRow& row : results.unmeasured) ++others[row.status];
  std::vector<std::string> parts;
  const auto mention = [&](std::size_t count, const char* noun, const char* outcome = "") {
    if (count > 0) parts.push_back(counted(count, noun) + outcome);
  };
  mention(others[Status::pass], "case", " passed");
  mention(results.benchmarks.size(), "row", " measured");
  mention(others[Status::expected_fail] + of_rows[Status::expected_fail], "expected failure");
  mention(others[Status::flake] + of_rows[Status::flake], "flake");
  if (others[Status::skip] > 0) parts.push_back(fmt::format("{} skipped", others[Status::skip]));
  if (!results.unmeasured.empty() && std::ranges::all_of(results.benchmarks, measures_peak))
    parts.emplace_back("but no pass was timed");
  return join(parts, ", ");
}

}  // namespace

void refuse_repeated_names(const Results& results, const std::string& what) {
  const auto check = [&](const auto& entries, const char* kind) {
    std::set<std::string> names;
    for (const auto& entry : entries) {
      // Every shard draws its passes' pictures.
      if (!names.insert(entry.name).second && !is_picture_case(entry.name))
        throw InputError(fmt::format("{} is damaged: it has two {} named '{}'", what, kind, entry.name));
    }
  };
  check(results.benchmarks, "rows");
  check(results.conformance, "cases");
  check(results.shaders, "shaders");
}

std::string bars_of(const Context& context) {
  std::map<std::string, std::vector<std::string>> passes;
  for (const OwnPass& pass : context.own_passes) passes[pass.bar].push_back(pass.name);
  std::string text;
  for (const auto& [bar, names] : passes) text += fmt::format(" ({}: {})", join(names, ", "), bar);
  return text;
}

std::string fault_of(const BenchmarkRow& row) {
  if (row.status == Status::fail) return "wrong";
  if (fails(row.status)) return what_happened(row.status);
  if (!has_valid_time(row)) return "without a valid time";
  return row.budget && !row.budget->met ? "over budget" : "";
}

Ledger ledger_of(const Results& results) {
  const Context& context = results.context;
  Ledger ledger;
  for (const Entry& entry : context.open) ledger.require(entry);
  if (context.interrupted) ledger.fail({kinds::run, "end", "the run was interrupted"});
  for (const auto& [shader, judged] : context.replacements) {
    if (judged) ledger.tick({kinds::replacement, shader});
  }
  for (const CaseResult& result : results.conformance) {
    enter_outcome(ledger, kinds::test, result);
    enter_evidence(ledger, result.name, result.evidence);
  }
  for (const BenchmarkRow& row : results.benchmarks) enter_row(ledger, row);
  for (const UnmeasuredRow& row : results.unmeasured) enter_outcome(ledger, kinds::row, row);
  for (const Picture& picture : results.pictures) ledger.excuse({kinds::test, picture_case(picture.title)});
  for (const CompiledShader& shader : results.shaders) {
    const Entry entry{kinds::shader, shader.name};
    shader.skipped.empty() && is_only_compiled(results) ? ledger.tick(entry) : ledger.excuse(entry);
  }
  for (const Entry& entry : ledger.unjudged()) {
    if (context.shard.count > 1 && std::ranges::count(kinds::shared_by_shards, entry.kind) > 0)
      ledger.defer(entry);
  }
  return ledger;
}

void settle(Results& results) {
  const Ledger ledger = ledger_of(results);
  results.context.open = ledger.open();
  for (auto& [shader, judged] : results.context.replacements)
    judged = ledger.is_ticked({kinds::replacement, shader});
}

Verdict verdict_of(const Results& results, const Ledger& ledger) {
  const bool compiled = is_only_compiled(results);
  const bool empty = results.conformance.empty() && results.unmeasured.empty();
  Verdict verdict = compiled ? ledger.verdict(compiled_summary(results.shaders), "every shader was skipped")
                             : ledger.verdict(run_summary(results),
                                              empty ? "nothing was selected" : "everything was skipped");
  verdict.only_compiled = compiled && verdict.passed();
  verdict.reason += bars_of(results.context);
  return verdict;
}

}  // namespace rainbench::reports
