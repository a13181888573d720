#include "runner/plan/plan.h"

namespace rainbench {

using reports::Entry;
namespace kinds = reports::kinds;

std::vector<Entry> given_entries(const reports::Context& context) {
  std::vector<Entry> entries = mapped(
      context.replacements, [](const auto& shader) { return reports::replacement_entry(shader.first); });
  for (const reports::OwnPass& pass : context.own_passes) {
    entries.push_back({kinds::pass, pass.name,
                       find_pass(pass.name).bar.is_users()
                           ? "never ran in a case or row where the unchanged input misses your bar"
                       : find_pass(pass.name).bar.only_repeats && !find_pass(pass.name).rows.technique.empty()
                           ? "never drew anything in a case or row"
                           : "never ran in a judged case or row"});
  }
  return entries;
}

void add_selected(std::vector<Entry>& entries, const Task& task) {
  const bool timed = task.kind == Task::Kind::time;
  entries.push_back({timed ? kinds::row : kinds::test, task.name, "never ran"});
  if (timed && task.pass->is_own) entries.push_back({kinds::timed_pass, task.pass->name, "was never timed"});
}

std::vector<Entry> planned_entries(const Plan& plan) {
  const auto skipped = [&](const std::string& name) { return plan.request.expectations.skipped(name); };
  std::vector<Entry> entries = given_entries(plan.context);
  std::erase_if(entries,
                [&](const Entry& entry) { return skipped(entry.name) || skipped(entry.name + '/'); });
  for (const Task& task : plan.cases) add_selected(entries, task);
  if (plan.fit) {
    entries.push_back({kinds::fit, plan.fit->parameter, "has no confirmed value"});
    return entries;
  }
  for (const Task& task : plan.rows) {
    if (plan.has_budget(task)) entries.push_back({kinds::budget, task.name, "not judged"});
    if (plan.skips(task)) continue;
    add_selected(entries, task);
    if (task.row.play) entries.push_back({kinds::timeline, task.pass->name, "never played the timeline"});
  }
  return entries;
}

}  // namespace rainbench
