#include "reports/verdict/ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "reports/results/units.h"
#include "support/text.h"

namespace rainbench::reports {

Ledger::Ledger() {
  // Lets a test see that a command's verdict comes from here.
  if (const char* name = std::getenv("RAINBENCH_MADE_UP_ENTRY"))
    require({"made-up", name, "was never ticked"});
}

void Ledger::raise(const Entry& entry, State state) {
  auto& known = entries_.try_emplace({entry.kind, entry.name}, state, entry.reason).first->second;
  if (state > known.first) known = {state, entry.reason};
}

std::vector<Entry> Ledger::in(std::initializer_list<State> states) const {
  std::vector<Entry> found;
  for (const auto& [key, known] : entries_) {
    if (std::ranges::count(states, known.first) > 0) found.push_back({key.first, key.second, known.second});
  }
  return found;
}

bool Ledger::is_ticked(const Entry& entry) const {
  const auto found = entries_.find({entry.kind, entry.name});
  return found != entries_.end() && found->second.first == State::ticked;
}

Verdict Ledger::verdict(const std::string& summary, const std::string& if_none_ticked) const {
  Verdict verdict;
  if (const std::vector<Entry> faults = in({State::required, State::failed}); !faults.empty()) {
    verdict.reason = describe(faults);
  } else if (in({State::ticked}).empty()) {
    verdict.reason = if_none_ticked;
  } else {
    const std::vector<Entry> deferred = in({State::deferred});
    verdict.passed_ = true;
    verdict.reason = summary + (deferred.empty() ? "" : "; in this shard " + describe(deferred));
  }
  return verdict;
}

std::string describe(std::span<const Entry> entries) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const Entry& entry : entries) groups[{entry.kind, entry.reason}].push_back(entry.name);
  std::vector<std::string> parts;
  for (const auto& [group, names] : groups) {
    const auto& [kind, reason] = group;
    if (kind == kinds::run) {
      parts.insert(parts.begin(), reason);
    } else if (std::ranges::count(kinds::counted, kind) > 0) {
      parts.push_back(fmt::format("{} {}", counted(names.size(), kind), reason));
    } else {
      parts.push_back(fmt::format("{} {}", join(names, " and "), reason));
    }
  }
  return join(parts, ", ");
}

std::string verdict_word(const Verdict& verdict) {
  if (!verdict.passed()) return "FAIL";
  return verdict.only_compiled ? "COMPILED" : "PASS";
}

std::string verdict_line(const Verdict& verdict) { return verdict_word(verdict) + ": " + verdict.reason; }

}  // namespace rainbench::reports
