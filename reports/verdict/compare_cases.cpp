#include <map>

#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/compare.h"

namespace rainbench::reports {

void compare_cases(const Results& base, const Results& next, Comparison& comparison) {
  Ledger& ledger = comparison.ledger;
  // Each case that the base ran, or the user asked for, must have run.
  std::map<std::string, const CaseResult*> ran_before;
  for (const CaseResult& result : base.conformance) {
    if (result.status == Status::skip) continue;
    ran_before.emplace(result.name, &result);
    ledger.require({kinds::test, result.name, "missing"});
  }
  for (const Picture& picture : next.pictures) ledger.excuse({kinds::test, picture_case(picture.title)});

  std::map<std::string, std::string> skipped;
  std::size_t old_failures = 0;
  for (const CaseResult& result : next.conformance) {
    const Entry entry{kinds::test, result.name, "missing"};
    if (result.status == Status::skip) {
      skipped[result.name] = join_filled({"skipped", result.message}, ": ");
      if (is_unjudged(result)) ledger.require(entry);
      continue;
    }
    const CaseResult* before = ran_before[result.name];
    before != nullptr ? ledger.tick(entry) : ledger.excuse(entry);
    if (before == nullptr || before->status != result.status) {
      if (fails(result.status)) comparison.new_failures.push_back(result);
    } else if (fails(result.status)) {
      ++old_failures;  // it is known, and does not fail the comparison
    } else if (result.status == Status::pass && !comparison.options.allow_different) {
      const std::string picture =
          picture_difference(result.name, before->evidence, result.evidence, comparison);
      if (!picture.empty()) comparison.new_failures.push_back({result.name, Status::fail, 0, picture});
    }
  }

  for (const Entry& entry : ledger.unjudged()) {
    const std::string reason = skipped.contains(entry.name) ? skipped.at(entry.name) : "not in the new run";
    if (entry.kind == kinds::test)
      comparison.missing_cases.push_back({entry.name, Change::missing, true, reason});
  }
  if (old_failures > 0) comparison.notes.push_back(counted(old_failures, "case") + " failed in both runs.");
  if (const std::size_t failures = comparison.new_failures.size(); failures > 0)
    ledger.fail({kinds::run, "cases", counted(failures, "new conformance failure")});
}

}  // namespace rainbench::reports
