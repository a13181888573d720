#include <fmt/core.h>

#include <random>

#include "bench/empty_sky.h"
#include "bench/gate/summary.h"
#include "bench/workbench.h"
#include "cli/commands/commands.h"
#include "cli/commands/gate_verdict.h"
#include "cli/console.h"
#include "cli/flags/own_passes.h"
#include "cli/flags/selection.h"
#include "cli/flags/shared.h"
#include "cli/output_folder.h"
#include "cli/rig.h"
#include "cli/runner/gate_sides.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/signals.h"

namespace rainbench::cli {
namespace {

std::vector<std::string> read_environment(const Arguments& arguments, std::string_view flag) {
  std::vector<std::string> assignments = arguments.all(flag);
  for (const std::string& assignment : assignments) {
    if (assignment.find('=') == std::string::npos || assignment.front() == '=') {
      throw InputError(fmt::format("{}: '{}' is not of the form NAME=VALUE", flag, assignment));
    }
  }
  return assignments;
}

std::string read_base_program(const Arguments& arguments) {
  std::string program = arguments.text("--base").value_or(os::own_executable().string());
  if (std::error_code unreadable; std::filesystem::is_directory(program, unreadable)) {
    throw InputError(
        fmt::format("--base: '{}' is a folder. Give the rainbench program itself, or a folder of shaders as "
                    "--base-shaders",
                    program));
  }
  return program;
}

WorkerLaunch read_launch(const Arguments& arguments, bench::Side side) {
  const bool base = side == bench::Side::base;
  WorkerLaunch launch{
      .role = base ? "the base side" : "the new side",
      .command{base ? read_base_program(arguments) : os::own_executable().string(), protocol::worker_command},
      .environment = read_environment(arguments, base ? "--base-env" : "--new-env"),
      .timeout_seconds = arguments.number("--timeout", 0.1, 86400).value_or(usual_timeout_seconds)};

  // Only the flags that the user gave, so that an older build never meets one that is not needed.
  for (std::string& word : arguments.words(without(rig_flags(), {"--shaders", "--tuning", "--pass"})))
    launch.command.push_back(std::move(word));
  for (const std::string name : {"shaders", "tuning"}) {
    if (const auto path = arguments.text((base ? "--base-" : "--") + name))
      launch.command.insert(launch.command.end(), {"--" + name, *path});
  }
  for (const std::string& file :
       arguments.all(base && arguments.has("--base-pass") ? "--base-pass" : "--pass"))
    launch.command.insert(launch.command.end(), {"--pass", file});
  return launch;
}

// Those of either side, so that a row which the change removed is missed.
std::vector<std::string> select_gate_rows(const Arguments& arguments, const SideFacts& base,
                                          const SideFacts& changed) {
  std::vector<std::string> names = changed.rows;
  for (const std::string& name : base.rows) {
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  names = apply_filter(arguments, names);
  check_selection(arguments, names);
  bench::check_skies(read_bench(arguments, changed.software), names);
  if (names.empty())
    throw InputError("--filter matches no benchmark; 'rainbench bench --list' prints their names");
  return names;
}

// Gives what that leaves out.
std::string choose_suite(WorkerSides& sides) {
  const SideFacts& base = sides.facts(bench::Side::base);
  const SideFacts& changed = sides.facts(bench::Side::changed);
  if (base.software != changed.software) {
    throw InputError(
        "one side is a software device and the other is not, so their suites differ: give --suite");
  }
  const bool base_decides = base.context && default_suite(*base.context) == Suite::quick;
  const reports::Context slower = base_decides ? *base.context : *changed.context;
  sides.pin_suite(default_suite(slower));
  return left_out_by_default(slower);
}

Exit judge_sides(const Arguments& arguments) {
  bench::GatePlan plan{.cap_seconds = arguments.number("--time-cap", 0, 86400).value_or(60),
                       .seed = std::random_device()(),
                       .progress = [](std::size_t round, const std::string& row) {
                         print_progress(fmt::format("round {}: {}", round, row));
                       }};
  if (const auto threshold = arguments.text("--threshold"))
    plan.threshold = reports::parse_threshold(*threshold);
  std::optional<OutputFolder> out;
  if (const auto folder = arguments.text("--out")) {
    out.emplace(*folder, "gate", OutputFolder::Edits::replace);
    out->reserve({"gate.md", "gate.csv"});
  }

  read_sources(arguments);  // for its remarks, since the sides' output is not shown
  WorkerSides sides(read_launch(arguments, bench::Side::base), read_launch(arguments, bench::Side::changed),
                    read_likeness(arguments));
  const std::string left_out = arguments.has("--suite") ? "" : choose_suite(sides);
  const SideFacts base = sides.facts(bench::Side::base);
  const SideFacts changed = sides.facts(bench::Side::changed);
  const std::vector<std::string> names = select_gate_rows(arguments, base, changed);
  plan.software = base.software || changed.software;
  const std::vector<bench::GateRow> rows = bench::run_gate(sides, names, plan);

  reports::Table table = bench::gate_table(rows, plan.threshold);
  table.notes.insert(table.notes.begin(), {"base: " + base.description, "new: " + changed.description});
  if (!left_out.empty()) table.notes.push_back(left_out);
  for (std::string& note : notes_on(arguments, sides, rows)) table.notes.push_back(std::move(note));
  const reports::Verdict verdict = verdict_on(arguments, sides, rows, plan.threshold);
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

Exit run_gate_command(const Arguments& arguments) {
  const os::InterruptGuard guard;
  try {
    return judge_sides(arguments);
  } catch (const os::Interrupted&) {
    print_progress("The gate stopped before its verdict, and wrote nothing.");
    throw;
  }
}

}  // namespace

Command gate_command() {
  std::vector<FlagGroup> groups{
      {"The two sides",
       {{"--base", "EXE", "The rainbench to compare with; this one by default"},
        {"--base-shaders", "DIR", "Replacement shaders for the base; --shaders gives the new side's"},
        {"--base-tuning", "FILE", "The base's tile shapes; --tuning gives the new side's"},
        {"--base-pass", "FILE", "The base's manifests, in place of those of --pass", true},
        {"--base-env", "NAME=VALUE", "An environment variable for the base, such as one that picks a driver",
         true},
        {"--new-env", "NAME=VALUE", "The same for the new side", true}}},
      {"Verdict",
       {filter_flag(),
        {"--threshold", "PERCENT", "The slow-down that fails (default 5%)"},
        {"--strict", "", "Fail on a row that stays unsure"},
        {"--allow-different", "", "Time a row although the sides' parameters, inputs or pictures differ"},
        {"--time-cap", "SECONDS", "When to stop measuring unsure rows again (default 60)"},
        {"--timeout", "SECONDS", "How long a side may stay silent before it counts as hung (default 120)"},
        {"--out", "DIR", "Also write gate.md and gate.csv there"}}}};
  for (FlagGroup& group : rig_flags()) groups.push_back(std::move(group));
  return {
      .name = "gate",
      .summary = "Judge a change by paired runs of two builds, shader folders or drivers",
      .groups = std::move(groups),
      .examples{"rainbench gate --base old/bin/rainbench --filter 'tuned/3840x2160/rgba16f/.*cold'",
                "rainbench gate --shaders my-shaders --filter '^lens/tuned' --threshold 1%",
                "rainbench gate --pass new/lens.json --base-pass old/lens.json --filter '^my-lens/'",
                "rainbench gate --base-env VK_ICD_FILENAMES=old.json --new-env VK_ICD_FILENAMES=new.json"},
      .run = run_gate_command,
      .bar_serves = BarServes::own_passes};
}

}  // namespace rainbench::cli
