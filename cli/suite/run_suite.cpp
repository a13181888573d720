#include "cli/suite/run_suite.h"

#include <algorithm>

#include <fmt/core.h>

#include "cli/console.h"
#include "cli/flags/shared.h"
#include "cli/output_folder.h"
#include "cli/suite/entries.h"
#include "cli/suite/session.h"
#include "reports/results/file.h"
#include "reports/results/selection.h"
#include "reports/run_files.h"
#include "reports/tables/summary.h"
#include "reports/verdict/verdict.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/signals.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

std::optional<reports::Results> earlier_results(const OutputFolder& out) {
  try {
    return reports::read_results(out.path() / "results.json");
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Returns whether the folder holds the results of a whole run.
bool claim_folder(OutputFolder& out, const Plan& plan) {
  std::vector<std::string> names{"results.json",   "junit.xml",   "summary.md",
                                 "benchmarks.csv", "report.html", "failures.csv"};
  const std::optional<reports::Results> earlier = earlier_results(out);
  if (earlier) {  // the folder may have been copied without its hidden list
    out.adopt(names);
    for (const reports::Picture& picture : earlier->pictures) out.adopt({picture.path});
  }
  for (const std::string& name : plan.pictures) names.push_back(picture_path(name));
  if (plan.fit) names.emplace_back(FitPlan::file_name);
  out.reserve(names);
  out.begin();
  return earlier && !earlier->context.interrupted;
}

void write_drafts(const OutputFolder& out, const Session& session, const reports::Results& results) {
  reports::write_run_files(out.drafts(), results);
  write_file(out.drafts() / "failures.csv", expected_text(session.failures()));
  std::filesystem::remove(out.drafts() / Journal::file_name);
}

// Returns a line that says how it ended. A run that failed has no answer to pass on.
std::string write_fit(const OutputFolder& out, const FitPlan& fit, const reports::Results& results,
                      const Arguments& arguments) {
  const auto answer =
      std::ranges::find_if(results.benchmarks, [](const auto& row) { return row.fit.has_value(); });
  if (answer == results.benchmarks.end()) return "Nothing fits: no value could be measured and confirmed";
  if (!reports::verdict_of(results).passed()) return "No configuration is written, since the run failed";
  write_file(out.drafts() / FitPlan::file_name, fit.config_of(*answer));
  std::vector<std::string> words{"--config", (out.path() / FitPlan::file_name).string()};
  if (answer->width > 0) words.insert(words.end(), {"--size", reports::size_of(*answer)});
  for (const std::string& word : arguments.words({{"", {{"--pass"}, {"--format"}}}})) words.push_back(word);
  return "To use the answer, give " + shell_command(words);
}

// An earlier fit's answer goes with the rest of its run, unless this run reads it.
void keep_config(OutputFolder& out, const Arguments& arguments) {
  const std::filesystem::path earlier = out.path() / FitPlan::file_name;
  if (std::error_code absent;
      std::filesystem::equivalent(arguments.text("--config").value_or(""), earlier, absent))
    out.spare(FitPlan::file_name);
}

void save_unfinished(OutputFolder& out, const Session& session, bool spare_earlier) {
  reports::Results results = session.results();
  if (results.conformance.empty() && results.benchmarks.empty() && results.unmeasured.empty()) return;
  results.context.interrupted = true;
  out.keep_drafts();
  try {
    write_drafts(out, session, results);
    if (!spare_earlier) out.publish();
    print_progress(fmt::format("What had finished is in {}{}",
                               ((spare_earlier ? out.drafts() : out.path()) / "results.json").string(),
                               spare_earlier ? "; the earlier results are untouched" : ""));
  } catch (const std::exception&) {
    const std::filesystem::path journal = out.drafts() / Journal::file_name;
    print_progress(
        fmt::format("What had finished is in {}, which 'rainbench report' reads",
                    (std::filesystem::exists(journal) ? journal : out.drafts() / "results.json").string()));
  }
}

}  // namespace

Exit run_suite(const Arguments& arguments, Parts parts, const std::optional<FitPlan>& fit) {
  const std::filesystem::path folder = arguments.text("--out").value_or("rainbench-out");
  if (!arguments.has("--list")) os::check_writable(folder / "results.json");
  Plan plan = make_plan(arguments, parts);
  if (fit) {
    plan.fit = fit;
    plan.rows_and_ceilings.clear();
    plan.budgets.clear();
  }
  plan.context.open = planned_entries(plan);
  if (arguments.has("--list")) {
    for (const auto* names : {&plan.cases, &plan.rows})
      print_result(names->empty() ? "" : join(*names, "\n") + '\n');
    return Exit::passed;
  }

  const os::InterruptGuard guard;
  OutputFolder out(folder, "run", OutputFolder::Edits::replace);
  const bool spare_earlier = claim_folder(out, plan);
  print_progress(fmt::format("{}; {}", device_banner(plan.context.device),
                             plan.soak ? "soak" : plan.context.suite + " suite"));
  Session session(plan, out.drafts());
  try {
    session.run();
  } catch (const std::exception&) {
    save_unfinished(out, session, spare_earlier);
    throw;
  }

  const reports::Results results = session.results();
  out.keep_drafts();
  write_drafts(out, session, results);
  const std::string ending = fit ? write_fit(out, *fit, results, arguments) : "";
  keep_config(out, arguments);
  out.publish();
  print_result(reports::console_summary(results));
  if (fit) print_progress(ending);
  print_progress(fmt::format("Results and report.html are in {}", folder.string()));
  return exit_for(reports::verdict_of(results));
}

}  // namespace rainbench::cli
