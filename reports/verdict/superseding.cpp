#include "reports/verdict/superseding.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/results/status.h"
#include "reports/verdict/compare.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// All that may decide an outcome, beside the build and the name.
std::string conditions_of(const Context& context) {
  return fmt::format("seed {}{}{}{}{}", context.seed, context.job.empty() ? "" : ", job " + context.job,
                     context.validated ? ", validated" : "",
                     context.device.uuid.empty() ? "" : ", GPU " + context.device.uuid,
                     context.layers.empty() ? "" : ", " + join(context.layers, " "));
}

// Of that case or row; null for one of ours.
const OwnPass* own_pass_of(const Context& context, const std::string& name) {
  const auto found = std::ranges::find(context.own_passes, name.substr(0, name.find('/')), &OwnPass::name);
  return found == context.own_passes.end() ? nullptr : &*found;
}

bool has_other_bar(const Context& one, const Context& other, const std::string& name) {
  const OwnPass* before = own_pass_of(one, name);
  const OwnPass* after = own_pass_of(other, name);
  return before != nullptr && after != nullptr &&
         (before->bar != after->bar || before->implements != after->implements);
}

// Whether the two runs may have computed that case or row with different shaders.
bool has_other_shaders(const Context& one, const Context& other, const std::string& name) {
  if (one.shader_hash == other.shader_hash) return false;
  const auto own = [&](const Context& context) { return own_pass_of(context, name); };
  if (own(one) == nullptr || own(other) == nullptr)
    return !one.replacements.empty() || !other.replacements.empty();
  return own(one)->shaders.empty() || own(one)->shaders != own(other)->shaders;
}

}  // namespace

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

std::vector<Entry> unanswered(const Results& earlier, std::span<const Results* const> following) {
  std::vector<Entry> open = ledger_of(earlier).open();
  if (open.empty()) return open;
  const std::map<std::string, Outcome> before = outcomes_of(earlier);
  for (const Results* later : following) {
    const Ledger ledger = ledger_of(*later);
    const std::map<std::string, Outcome> after = outcomes_of(*later);
    std::erase_if(open, [&](const Entry& entry) {
      // The entries that it left open stand for an interrupted run.
      if (entry.kind == kinds::run) return true;
      const bool has_outcome = entry.kind == kinds::test || entry.kind == kinds::row;
      if (!has_outcome || !before.contains(entry.name))
        return ledger.is_ticked(entry) || (has_outcome && after.contains(entry.name));
      if (!after.contains(entry.name) || !ledger.is_ticked(entry)) return false;
      if (has_other_bar(earlier.context, later->context, entry.name)) return false;
      return has_other_shaders(earlier.context, later->context, entry.name) ||
             (earlier.context.tuning == later->context.tuning &&
              supersedes(after.at(entry.name), before.at(entry.name)));
    });
    if (open.empty()) break;
  }
  return open;
}

}  // namespace rainbench::reports
