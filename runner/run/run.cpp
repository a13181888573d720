#include "runner/run/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/params/names.h"
#include "reports/results/file.h"
#include "reports/results/selection.h"
#include "reports/run_files.h"
#include "reports/sections/report.h"
#include "reports/verdict/verdict.h"
#include "runner/output/console.h"
#include "runner/output/context.h"
#include "runner/output/output_folder.h"
#include "runner/run/journal.h"
#include "support/files.h"
#include "support/os/folders.h"
#include "support/os/signals.h"

namespace rainbench {
namespace {

void refuse_pipes(const Request& request) {
  const SourceFiles& files = request.files;
  std::vector<std::filesystem::path> paths = files.normals;
  extend(paths, {files.input.value_or(""), files.depth.value_or(""), files.texture.value_or(""),
                 request.config_file.value_or(""), request.tuning_file.value_or("")});
  for (const std::filesystem::path& path : paths) {
    if (std::error_code ignored; std::filesystem::is_other(path, ignored))
      throw InputError(fmt::format(
          "'{}' must be a plain file, since a worker or the command that repeats a failure reads it again",
          path.string()));
  }
}

std::optional<reports::Results> earlier_results(const OutputFolder& out) {
  try {
    return reports::read_results(out.path() / "results.json");
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Returns whether the folder holds the results of a whole run.
bool claim_folder(OutputFolder& out, const Plan& plan) {
  Words names{"results.json", "junit.xml", "summary.md", "benchmarks.csv", "report.html", "failures.csv"};
  const std::optional<reports::Results> earlier = earlier_results(out);
  if (earlier) {  // the folder may have been copied without its hidden list
    out.adopt(names);
    for (const reports::Picture& picture : earlier->pictures) out.adopt({picture.path});
  }
  for (const Task& task : plan.pictures) names.push_back(task.picture().path);
  if (plan.fit) names.emplace_back(FitPlan::file_name);
  out.reserve(names);
  out.begin();
  return earlier && !earlier->context.interrupted;
}

// They stay, even if one of them cannot be written.
void write_drafts(OutputFolder& out, const Finished& finished) {
  out.keep_drafts();
  reports::write_run_files(out.drafts(), finished.results);
  write_file(out.drafts() / "failures.csv", expected_text(finished.failures));
  std::filesystem::remove(out.drafts() / journal_name);
}

// Returns a line that says how it ended. A run that failed has no answer to pass on.
std::string write_fit(const OutputFolder& out, const Plan& plan, const reports::Results& results) {
  const auto answer =
      std::ranges::find_if(results.benchmarks, [](const auto& row) { return row.fit.has_value(); });
  if (answer == results.benchmarks.end()) return "Nothing fits: no value could be measured and confirmed";
  if (!reports::verdict_of(results).passed()) return "No configuration is written, since the run failed";
  write_file(out.drafts() / FitPlan::file_name, plan.fit->config_of(*answer));
  Words words{"--config", (out.path() / FitPlan::file_name).string()};
  if (answer->width > 0) extend(words, {"--size", reports::size_of(*answer)});
  for (const std::string& file : plan.request.manifests) extend(words, {"--pass", file});
  for (const Format format : plan.request.options.suite.formats)
    extend(words, {"--format", to_string(format)});
  return "To use the answer, give " + shell_command(words);
}

void save_unfinished(OutputFolder& out, Finished finished, bool spare_earlier) {
  reports::Results& results = finished.results;
  if (results.conformance.empty() && results.benchmarks.empty() && results.unmeasured.empty()) return;
  results.context.interrupted = true;
  try {
    write_drafts(out, finished);
    if (!spare_earlier) out.publish();
    print_progress(fmt::format("What had finished is in {}{}",
                               ((spare_earlier ? out.drafts() : out.path()) / "results.json").string(),
                               spare_earlier ? "; the earlier results are untouched" : ""));
  } catch (const std::exception&) {
    const std::filesystem::path journal = out.drafts() / journal_name;
    print_progress(
        fmt::format("What had finished is in {}, which 'rainbench report' reads",
                    (std::filesystem::exists(journal) ? journal : out.drafts() / "results.json").string()));
  }
}

}  // namespace

Exit run_request(Request request) {
  const std::filesystem::path folder = request.out;
  if (!request.list) os::check_writable(folder / "results.json");
  refuse_pipes(request);
  load_suite(request);
  const Plan plan = make_plan(request, [&] { return identify(request); });
  if (request.list) {
    for (const Tasks* tasks : {&plan.cases, &plan.rows})
      print_result(tasks->empty() ? "" : join(names_of(*tasks), "\n") + '\n');
    return Exit::passed;
  }

  const os::InterruptGuard guard;
  OutputFolder out(folder, "run");
  const bool spare_earlier = claim_folder(out, plan);
  print_progress(fmt::format("{}; {}", device_banner(plan.context.device),
                             request.soaks() ? "soak" : plan.context.suite + " suite"));
  const Finished finished = carry_out(plan, out.drafts());
  if (finished.error) {
    save_unfinished(out, finished, spare_earlier);
    std::rethrow_exception(finished.error);
  }

  const reports::Results& results = finished.results;
  write_drafts(out, finished);
  const std::string ending = plan.fit ? write_fit(out, plan, results) : "";
  // An earlier fit's answer goes with the rest of its run, unless this run reads it.
  if (std::error_code absent;
      equivalent(folder / FitPlan::file_name, request.config_file.value_or(""), absent))
    out.spare(FitPlan::file_name);
  out.publish();
  const reports::Report report = reports::report_of(results);
  print_result(request.tables ? to_console(report) : to_first_screen(report));
  if (plan.fit) print_progress(ending);
  print_progress(fmt::format("Results and report.html are in {}", folder.string()));
  return exit_for(reports::verdict_of(results));
}

}  // namespace rainbench
