#include "reports/verdict/superseding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/results/status.h"
#include "reports/verdict/compare.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// A case, row or picture, as far as superseding goes.
struct Outcome {
  bool fails = false;
  bool skipped = false;
  std::string conditions;
  const BenchmarkRow* row = nullptr;
  const CaseResult* result = nullptr;
};

// All that may decide an outcome, beside the build and the name.
std::string conditions_of(const Context& context) {
  return fmt::format("seed {}{}{}{}{}", context.seed, context.job.empty() ? "" : ", job " + context.job,
                     context.validated ? ", validated" : "",
                     context.device.uuid.empty() ? "" : ", GPU " + context.device.uuid,
                     context.layers.empty() ? "" : ", " + join(context.layers, " "));
}

// Of that case or row; null for one of ours.
const OwnPass* own_pass_of(const Context& context, const std::string& name) {
  const auto found = std::ranges::find(context.own_passes, pass_in(name), &OwnPass::name);
  return found == context.own_passes.end() ? nullptr : &*found;
}

// Whether `later`, which passed, answers for the same case or row of `earlier`.
bool answers(const std::string& name, const Context& earlier, const Context& later, bool is_same_work) {
  const OwnPass* before = own_pass_of(earlier, name);
  const OwnPass* after = own_pass_of(later, name);
  const bool is_own = before != nullptr && after != nullptr;
  if (is_own && (before->bar != after->bar || before->implements != after->implements ||
                 before->reference != after->reference))
    return false;
  // Other shaders may have mended it.
  const bool may_differ = is_own ? before->shaders.empty() || before->shaders != after->shaders
                                 : !earlier.replacements.empty() || !later.replacements.empty();
  if (may_differ && earlier.shader_hash != later.shader_hash) return true;
  return earlier.tuning == later.tuning && is_same_work;
}

// By name.
std::map<std::string, Outcome> outcomes_of(const Results& run) {
  std::map<std::string, Outcome> entries;
  const auto add = [&](const auto& entry, bool failing) -> Outcome& {
    return entries[entry.name] = {failing || entries[entry.name].fails, entry.status == Status::skip,
                                  entry.conditions.empty() ? conditions_of(run.context) : entry.conditions};
  };
  for (const Picture& picture : run.pictures) add(CaseResult{picture_case(picture.title)}, false);
  for (const CaseResult& result : run.conformance)
    add(result, fails(result.status) || is_unjudged(result)).result = &result;
  for (const UnmeasuredRow& row : run.unmeasured) add(row, fails(row.status) || is_unjudged(row));
  for (const BenchmarkRow& row : run.benchmarks) add(row, !fault_of(row).empty()).row = &row;
  return entries;
}

bool supersedes(const Outcome& later, const Outcome& earlier) {
  if (!earlier.fails || later.fails) return true;
  if (later.skipped || later.conditions != earlier.conditions) return false;
  // The first release records parameters only in rows, and in the notes of cases.
  if (later.result != nullptr && earlier.result != nullptr && !earlier.result->notes.empty())
    return !later.result->notes.empty() && later.result->notes.front() == earlier.result->notes.front();
  if (later.row == nullptr || earlier.row == nullptr) return true;
  if (earlier.row->sustained && !later.row->sustained) return false;
  const auto limit = [](const BenchmarkRow& row) {
    return row.budget && !row.budget->met ? row.budget->limit : HUGE_VAL;
  };
  return workload_difference(*earlier.row, *later.row).empty() &&
         (later.row->budget ? later.row->budget->limit : HUGE_VAL) <= limit(*earlier.row);
}

}  // namespace

bool share_out(Results& later, Results& earlier) {
  const std::map<std::string, Outcome> theirs = outcomes_of(later);
  std::map<std::string, std::string> kept;  // with their conditions
  for (const auto& [name, entry] : outcomes_of(earlier)) {
    // One run holds one outcome of a name, so two failures of different work stay in two runs.
    if (entry.fails && theirs.contains(name) && theirs.at(name).fails &&
        theirs.at(name).conditions != entry.conditions)
      return false;
    if (!theirs.contains(name) || !supersedes(theirs.at(name), entry)) kept[name] = entry.conditions;
  }
  const auto share = [&](auto& old, auto& recent) {
    std::erase_if(old, [&](const auto& entry) { return !kept.contains(entry.name); });
    std::erase_if(recent, [&](const auto& entry) { return kept.contains(entry.name); });
    for (auto& entry : old) entry.conditions = kept.at(entry.name);
    // The context is about to stand for both runs.
    for (auto& entry : recent) entry.conditions = theirs.at(entry.name).conditions;
  };
  share(earlier.conformance, later.conformance);
  share(earlier.benchmarks, later.benchmarks);
  share(earlier.unmeasured, later.unmeasured);
  return true;
}

std::vector<std::vector<Entry>> unanswered(const Runs& runs) {
  std::vector<std::vector<Entry>> open;
  std::vector<std::map<std::string, Outcome>> open_outcomes;
  for (const Results* later : runs) {
    const Ledger ledger = ledger_of(*later);
    open.push_back(ledger.open());
    open_outcomes.emplace_back();
    if (std::ranges::all_of(open, &std::vector<Entry>::empty)) continue;
    const std::map<std::string, Outcome> after = outcomes_of(*later);
    for (const Entry& entry : open.back()) {
      if (after.contains(entry.name)) open_outcomes.back().emplace(entry.name, after.at(entry.name));
    }
    for (std::size_t i = 0; i + 1 < open.size(); ++i) {
      const std::map<std::string, Outcome>& before = open_outcomes[i];
      std::erase_if(open[i], [&](const Entry& entry) {
        // The entries that it left open stand for an interrupted run.
        if (entry.kind == kinds::run) return true;
        const bool has_outcome = entry.kind == kinds::test || entry.kind == kinds::row;
        if (!has_outcome || !before.contains(entry.name))
          return ledger.is_ticked(entry) || (has_outcome && after.contains(entry.name));
        if (!ledger.is_ticked(entry) || !after.contains(entry.name)) return false;
        return answers(entry.name, runs[i]->context, later->context,
                       supersedes(after.at(entry.name), before.at(entry.name)));
      });
    }
  }
  return open;
}

}  // namespace rainbench::reports
