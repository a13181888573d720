#include "runner/gate/gate.h"

#include <fmt/core.h>

#include <random>

#include "runner/output/console.h"
#include "runner/output/output_folder.h"
#include "runner/plan/selection.h"
#include "support/files.h"
#include "support/os/signals.h"

namespace rainbench {
namespace {

WorkerLaunch base_launch(const GateRequest& gate) {
  Request base = gate.request;
  base.shader_folder = gate.base_shader_folder;
  base.tuning_file = gate.base_tuning_file;
  if (!gate.base_manifests.empty()) base.manifests = gate.base_manifests;
  WorkerLaunch launch = task_worker(base, "the base side", gate.base_environment);
  if (!gate.base_program) return launch;
  if (std::error_code unreadable; std::filesystem::is_directory(*gate.base_program, unreadable)) {
    throw InputError(
        fmt::format("--base: '{}' is a folder. Give the rainbench program itself, or a folder of shaders as "
                    "--base-shaders",
                    *gate.base_program));
  }
  launch.command.front() = *gate.base_program;
  launch.loaded.clear();
  return launch;
}

// By the slower side. Gives what that leaves out.
std::string settle_for_both(Request& request, WorkerSides& sides) {
  if (request.suite) return {};
  if (sides.base.software != sides.changed.software) {
    throw InputError(
        "one side is a software device and the other is not, so their suites differ: give --suite");
  }
  const std::optional<reports::Context>& base = sides.base.context;
  std::string left_out = settle_suite(request, base && !is_fast_gpu(*base) ? *base : *sides.changed.context);
  sides.pin_suite(*request.suite);
  return left_out;
}

// Those of either side, so that a row which the change removed is missed.
Words select_gate_rows(const Request& request, Tasks tasks, const Words& of_base) {
  for (const std::string& name : of_base) {
    if (std::ranges::count(tasks, name, &Task::name) == 0) tasks.push_back({Task::Kind::time, name});
  }
  return names_of(select_rows(request, tasks, "benchmark; 'rainbench bench --list' prints their names"));
}

}  // namespace

Exit run_gate(GateRequest gate) try {
  const os::InterruptGuard guard;
  Request& request = gate.request;
  std::optional<OutputFolder> out;
  if (gate.out) out.emplace(*gate.out, "gate").reserve({"gate.md", "gate.csv"});
  load_suite(request);
  read_sources(request);  // for its remarks, since the sides' output is not shown

  WorkerSides sides(base_launch(gate), task_worker(request, "the new side", gate.new_environment),
                    request.bar, gate.allow_different);
  const std::string left_out = settle_for_both(request, sides);
  const bench::GatePlan plan{gate.threshold, sides.base.software || sides.changed.software, gate.cap_seconds,
                             std::random_device()(), print_progress};
  GateResult result{gate, sides, row_tasks(plan_rows(request.options))};
  result.rows = bench::run_gate(sides, select_gate_rows(request, result.ours, sides.base.rows), plan);

  reports::Table table = bench::gate_table(result.rows, gate.threshold);
  table.notes.insert(table.notes.begin(),
                     {"base: " + sides.base.description, "new: " + sides.changed.description});
  for (const bench::GateRow& row : result.rows) {
    const reports::Change change = row.judgement.change;
    if (change != reports::Change::slower && change != reports::Change::faster) continue;
    if (const std::string stage = sides.moved_stages(row); !stage.empty())
      table.notes.push_back(fmt::format("{} is {} {}.", row.name, change_name(change), stage));
  }
  if (!left_out.empty()) table.notes.push_back(left_out);
  extend(table.notes, result.notes());
  const reports::Verdict verdict = result.verdict();
  table.notes.push_back(reports::verdict_line(verdict));
  print_result(reports::to_console(table));
  if (out) {
    out->begin();
    write_file(out->drafts() / "gate.md", reports::to_markdown(table));
    write_file(out->drafts() / "gate.csv", reports::to_csv(table));
    out->publish();
  }
  return exit_for(verdict);
} catch (const os::Interrupted&) {
  print_progress("The gate stopped before its verdict, and wrote nothing.");
  throw;
}

}  // namespace rainbench
