#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "kernels/tuning/tunables.h"
#include "reports/results/units.h"
#include "runner/gate/gate.h"
#include "runner/gate/tuning_json.h"
#include "runner/output/console.h"
#include "runner/output/context.h"
#include "runner/plan/selection.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/os/signals.h"

namespace rainbench {
namespace {

kernels::Tuning earlier_tuning(const std::filesystem::path& file) {
  os::check_writable(file);
  if (!std::filesystem::exists(file)) return {};
  return blaming("--out would replace a file that is no tuning", [&] { return read_tuning(file); });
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

}  // namespace

Exit run_tuning(Request request, const std::filesystem::path& file, std::optional<double> threshold,
                double search_seconds) {
  const kernels::Tuning earlier = earlier_tuning(file);
  load_suite(request);
  read_sources(request);

  const os::InterruptGuard guard;
  const reports::Context context = identify(request);
  print_progress(device_banner(context.device));
  settle_suite(request, context);
  const Tasks rows = select_rows(request, row_tasks(bench::rows_to_tune(request.options)),
                                 "tuned, cold row of a pass that has a shape to choose");
  const bool software = reports::is_software(context.device);
  const auto confirming = [](const std::string& round) { print_step("confirming, " + round); };
  const bench::GatePlan plan{.threshold = threshold.value_or(software ? reports::default_threshold : 0.01),
                             .software = software,
                             .cap_seconds = 10,
                             .seed = std::random_device()(),
                             .progress = confirming};
  WorkerSides sides(task_worker(request), task_worker(request));
  bench::Tuned tuned;
  try {
    tuned = bench::tune(sides, rows_of(rows), {plan, search_seconds, print_step});
  } catch (const bench::RowEnded& ended) {
    throw Failure(Exit::failed,
                  fmt::format("nothing is tuned, since the usual shapes fail: {}", ended.what()));
  }
  if (tuned.searches.empty())
    throw InputError("--filter leaves no shader a row of its own pass, such as lens/tuned/...");

  print_result(reports::to_console(searches_table(tuned)));
  if (!tuned.rows.empty()) {
    reports::Table table = bench::gate_table(tuned.rows, plan.threshold);
    table.title = fmt::format("Tuned against the usual shapes, threshold {:g}%", plan.threshold * 100);
    table.notes.clear();
    print_result(reports::to_console(table));
  }
  if (std::ranges::none_of(tuned.searches, &bench::ShapeSearch::tried))
    throw Failure(Exit::failed, "no shape could be timed, so no file is written");
  tuned.tuning.device = context.device.name;
  keep_unsearched(earlier, tuned);
  write_file(file, tuning_json(tuned.tuning));
  print_progress(fmt::format("{} in {}, for --tuning", reports::counted(tuned.tuning.shapes.size(), "shape"),
                             file.string()));
  return exit_for_quiet(tuning_verdict(tuned));
}

}  // namespace rainbench
