#include "cli/suite/entries.h"

#include <algorithm>

namespace rainbench::cli {

using reports::Entry;
namespace kinds = reports::kinds;

std::vector<Entry> given_entries(const reports::Context& context) {
  std::vector<Entry> entries;
  for (const auto& [shader, judged] : context.replacements)
    entries.push_back(reports::replacement_entry(shader));
  for (const reports::OwnPass& pass : context.own_passes) {
    entries.push_back({kinds::pass, pass.name,
                       find_pass(pass.name).bar.is_users()
                           ? "never ran in a case or row where the unchanged input misses your bar"
                           : "never ran in a judged case or row"});
  }
  return entries;
}

void add_selected(std::vector<Entry>& entries, std::string_view kind, const std::string& name) {
  entries.push_back({std::string(kind), name, "never ran"});
  const auto is_its_own = [&](const Pass& pass) { return pass.is_own && pass.name == pass_of(name); };
  if (kind == kinds::row && std::ranges::any_of(all_passes(), is_its_own))
    entries.push_back({kinds::timed_pass, pass_of(name), "was never timed"});
}

std::vector<Entry> planned_entries(const Plan& plan) {
  const auto skipped = [&](const std::string& name) { return plan.expectations.skipped(name); };
  std::vector<Entry> entries = given_entries(plan.context);
  std::erase_if(entries,
                [&](const Entry& entry) { return skipped(entry.name) || skipped(entry.name + '/'); });
  for (const std::string& name : plan.cases) add_selected(entries, kinds::test, name);
  if (plan.fit) {
    entries.push_back({kinds::fit, plan.fit->parameter, "has no confirmed value"});
    return entries;
  }
  for (const std::string& name : plan.rows) {
    if (std::ranges::any_of(plan.budgets, [&](const BudgetRule& rule) { return rule.rows.matches(name); }))
      entries.push_back({kinds::budget, name, "not judged"});
    if (skipped(name)) continue;
    add_selected(entries, kinds::row, name);
    if (plan.played_rows.contains(name))
      entries.push_back({kinds::timeline, pass_of(name), "never played the timeline"});
  }
  return entries;
}

}  // namespace rainbench::cli
