#include "runner/gate/gate.h"

#include <fmt/core.h>

#include <random>

#include "bench/empty_sky.h"
#include "bench/gate/summary.h"
#include "runner/console.h"
#include "runner/gate/verdict.h"
#include "runner/output_folder.h"
#include "runner/plan/selection.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/signals.h"

namespace rainbench {
namespace {

WorkerLaunch side_launch(const Request& request, const char* role, const Words& environment) {
  WorkerLaunch launch = task_worker(request);
  launch.role = role;
  launch.environment = environment;
  return launch;
}

WorkerLaunch base_launch(const GateRequest& gate) {
  Request base = gate.request;
  base.shader_folder = gate.base_shader_folder;
  base.tuning_file = gate.base_tuning_file;
  if (!gate.base_manifests.empty()) base.manifests = gate.base_manifests;
  WorkerLaunch launch = side_launch(base, "the base side", gate.base_environment);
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
  if (sides.base().software != sides.changed().software) {
    throw InputError(
        "one side is a software device and the other is not, so their suites differ: give --suite");
  }
  const std::optional<reports::Context>& base = sides.base().context;
  std::string left_out =
      settle_suite(request, base && !is_fast_gpu(*base) ? *base : *sides.changed().context);
  sides.pin_suite(*request.suite);
  return left_out;
}

// Those of either side, so that a row which the change removed is missed.
Words select_gate_rows(const Request& request, const Tasks& ours, const SideFacts& base) {
  Tasks tasks = ours;
  for (const std::string& name : base.rows) {
    if (std::ranges::count(ours, name, &Task::name) == 0) tasks.push_back({Task::Kind::time, name});
  }
  tasks = filtered(request, tasks);
  if (tasks.empty())
    throw InputError("--filter matches no benchmark; 'rainbench bench --list' prints their names");
  check_selection(request, tasks);
  bench::check_skies(rows_of(tasks), request.config.settings);
  return names_of(tasks);
}

Exit judge_sides(GateRequest& gate) {
  Request& request = gate.request;
  std::optional<OutputFolder> out;
  if (gate.out) out.emplace(*gate.out, "gate", OutputFolder::Edits::replace).reserve({"gate.md", "gate.csv"});
  load_suite(request);
  read_sources(request);  // for its remarks, since the sides' output is not shown

  WorkerSides sides(base_launch(gate), side_launch(request, "the new side", gate.new_environment),
                    {request.bar, gate.allow_different});
  const std::string left_out = settle_for_both(request, sides);
  const Tasks ours = row_tasks(plan_rows(request.options));
  const std::vector<bench::GateRow> rows =
      bench::run_gate(sides, select_gate_rows(request, ours, sides.base()),
                      {.threshold = gate.threshold,
                       .software = sides.base().software || sides.changed().software,
                       .cap_seconds = gate.cap_seconds,
                       .seed = std::random_device()(),
                       .progress = [](std::size_t round, const std::string& row) {
                         print_progress(fmt::format("round {}: {}", round, row));
                       }});

  reports::Table table = bench::gate_table(rows, gate.threshold);
  table.notes.insert(table.notes.begin(),
                     {"base: " + sides.base().description, "new: " + sides.changed().description});
  if (!left_out.empty()) table.notes.push_back(left_out);
  extend(table.notes, notes_on(gate, sides, rows));
  const reports::Verdict verdict = verdict_on(gate, sides, ours, rows);
  table.notes.push_back(reports::verdict_line(verdict));
  print_result(reports::to_console(table));
  if (out) {
    out->begin();
    write_file(out->drafts() / "gate.md", reports::to_markdown(table));
    write_file(out->drafts() / "gate.csv", reports::to_csv(table));
    out->publish();
  }
  return exit_for(verdict);
}

}  // namespace

Exit run_gate(GateRequest gate) {
  const os::InterruptGuard guard;
  try {
    return judge_sides(gate);
  } catch (const os::Interrupted&) {
    print_progress("The gate stopped before its verdict, and wrote nothing.");
    throw;
  }
}

}  // namespace rainbench
