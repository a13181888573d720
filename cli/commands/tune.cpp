#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "bench/empty_sky.h"
#include "bench/gate/summary.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/errors.h"
#include "cli/flags/selection.h"
#include "cli/flags/shared.h"
#include "cli/runner/gate_sides.h"
#include "cli/suite/plan.h"
#include "reports/results/units.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/os/signals.h"

namespace rainbench::cli {
namespace {

std::vector<FlagGroup> job_flags() {
  return without({device_flags(), source_flags(), settings_flags(), suite_flags(), axis_flags()},
                 {"--shaders", "--tuning", "--variant", "--cache"});
}

kernels::Tuning earlier_tuning(const std::filesystem::path& file) {
  os::check_writable(file);
  try {
    return std::filesystem::exists(file) ? read_tuning(file) : kernels::Tuning{};
  } catch (const InputError& error) {
    throw InputError(fmt::format("--out would replace a file that is no tuning: {}", error.what()));
  }
}

// So that passes can be tuned one at a time.
void keep_unsearched(kernels::Tuning earlier, bench::Tuned& tuned) {
  if (earlier.device != tuned.tuning.device) return;
  for (const bench::ShapeSearch& search : tuned.searches) {
    if (search.tried > 0) earlier.shapes.erase(search.shader);
  }
  if (!earlier.shapes.empty()) print_progress("Kept from the earlier file: " + to_string(earlier));
  tuned.tuning.shapes.merge(earlier.shapes);
}

std::vector<bench::RowSpec> select_rows(const Arguments& arguments, bool quick) {
  const bench::Options options = read_bench(arguments, quick);
  std::vector<bench::RowSpec> rows = bench::rows_to_tune(options);
  std::vector<std::string> names;
  names.reserve(rows.size());
  for (const bench::RowSpec& row : rows) names.push_back(row.name());
  names = apply_filter(arguments, names);
  if (names.empty())
    throw InputError("--filter matches no tuned, cold row of a pass that has a shape to choose");
  check_selection(arguments, names);
  bench::check_skies(options, names);
  std::erase_if(rows, [&](const bench::RowSpec& row) { return std::ranges::count(names, row.name()) == 0; });
  return rows;
}

reports::Table searches_table(const bench::Tuned& tuned) {
  reports::Table table{.title = "Shapes",
                       .columns{{"shader"}, {"tried", reports::Align::right}, {"outcome"}}};
  for (const bench::ShapeSearch& search : tuned.searches) {
    table.rows.push_back(
        {search.shader, std::to_string(search.tried),
         (tuned.tuning.shapes.contains(search.shader) ? "" : "the usual shape: ") + search.outcome});
    if (search.cut_short) table.notes.push_back(search.shader + ": --time-cap ended its search");
  }
  for (const std::string& fault : tuned.faults) table.notes.push_back("FAILED: " + fault);
  return table;
}

reports::Verdict tuning_verdict(const bench::Tuned& tuned) {
  reports::Ledger ledger;
  for (const bench::ShapeSearch& search : tuned.searches) {
    const reports::Entry entry{reports::kinds::shader, search.shader};
    search.tried > 0 ? ledger.tick(entry) : ledger.excuse(entry);
  }
  if (!tuned.faults.empty())
    ledger.fail({reports::kinds::run, "shapes", reports::counted(tuned.faults.size(), "shape") + " failed"});
  return ledger.verdict("");
}

Exit run_tune(const Arguments& arguments) {
  const std::filesystem::path file = arguments.text("--out").value_or("tuning.json");
  const kernels::Tuning earlier = earlier_tuning(file);
  const auto threshold = arguments.text("--threshold");
  bench::TunePlan plan{.gate{.threshold = reports::parse_threshold(threshold.value_or("1%")),
                             .cap_seconds = 10,
                             .seed = std::random_device()(),
                             .progress =
                                 [](std::size_t round, const std::string& row) {
                                   print_step(fmt::format("confirming, round {}: {}", round, row));
                                 }},
                       .search_seconds = arguments.number("--time-cap", 1, 86400).value_or(60),
                       .progress = print_step};
  apply_filter(arguments, {});
  read_bench(arguments, true);
  read_sources(arguments);

  const os::InterruptGuard guard;
  const double timeout = arguments.number("--timeout", 0.1, 86400).value_or(usual_timeout_seconds);
  const reports::Context context = identify(own_worker(arguments.words({device_flags()}), timeout));
  print_progress(device_banner(context.device));
  plan.gate.software = reports::is_software(context.device);
  if (plan.gate.software && !threshold) plan.gate.threshold = reports::default_threshold;
  const bool quick = arguments.has("--suite") ? arguments.choice("--suite", {"quick", "full"}) == "quick"
                                              : default_suite(context) == Suite::quick;
  const std::vector<bench::RowSpec> rows = select_rows(arguments, quick);
  const WorkerLaunch launch =
      own_worker(arguments.with("--suite", {quick ? "quick" : "full"}).words(job_flags()), timeout);
  WorkerSides sides(launch, launch);
  bench::Tuned tuned;
  try {
    tuned = bench::tune(sides, rows, plan);
  } catch (const bench::RowEnded& ended) {
    throw Failure(Exit::failed,
                  fmt::format("nothing is tuned, since the usual shapes fail: {}", ended.what()));
  }
  if (tuned.searches.empty())
    throw InputError("--filter leaves no shader a row of its own pass, such as lens/tuned/...");

  print_result(reports::to_console(searches_table(tuned)));
  if (!tuned.rows.empty()) {
    reports::Table table = bench::gate_table(tuned.rows, plan.gate.threshold);
    table.title = fmt::format("Tuned against the usual shapes, threshold {:g}%", plan.gate.threshold * 100);
    table.notes.clear();
    print_result(reports::to_console(table));
  }
  if (std::ranges::none_of(tuned.searches, &bench::ShapeSearch::tried))
    throw Failure(Exit::failed, "no shape could be timed, so no file is written");
  tuned.tuning.device = context.device.name;
  keep_unsearched(earlier, tuned);
  write_file(file, kernels::tuning_json(tuned.tuning));
  print_progress(fmt::format("{} in {}, for --tuning", reports::counted(tuned.tuning.shapes.size(), "shape"),
                             file.string()));
  return exit_for_quiet(tuning_verdict(tuned));
}

}  // namespace

Command tune_command() {
  std::vector<FlagGroup> groups = job_flags();
  groups.insert(
      groups.begin(),
      {"Search",
       {{"--out", "FILE", "Where the shapes go (default tuning.json)"},
        filter_flag(),
        {"--threshold", "PERCENT",
         "The least gain, and the most loss on another row (default 1%; 5% on a software device)"},
        {"--time-cap", "SECONDS", "For trying shapes, which leaves out confirming the winners (default 60)"},
        timeout_flag()}});
  return {.name = "tune",
          .summary = "Find the tile shapes and orders that are fastest on this device",
          .groups = std::move(groups),
          .examples{"rainbench tune --out tuning.json", "rainbench tune --size 1280x800 --format r11g11b10"},
          .run = run_tune};
}

}  // namespace rainbench::cli
