#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "reports/results/file.h"
#include "reports/run_files.h"
#include "reports/sections/report.h"
#include "reports/verdict/merge.h"
#include "runner/output/console.h"
#include "runner/output/output_folder.h"
#include "runner/run/journal.h"

namespace rainbench::cli {

Exit report_command(Flags& flags) {
  Words names;
  std::filesystem::path folder = "rainbench-report";
  bool tables = false;
  flags.heading("Report");
  flags.texts({"FILE", "", "A results.json, or its folder"}, names)->required();
  flags.text({"--out", "DIR", "Where the report and any merged results go (default rainbench-report)"},
             folder);
  tables_flag(flags, tables);
  flags.parse();

  std::vector<reports::ResultsFile> files;
  for (const std::string& name : names) files.push_back({name, read_results_or_journal(name)});
  for (const reports::ResultsFile& file : files) {
    if (file.results.context.shard.count > 1 && file.results.context.selection.empty())
      print_warning("these shards do not record their selection, so nothing shows that they are of one run");
  }

  std::vector<reports::Results> wholes = reports::whole_runs(std::move(files));
  const reports::History history = history_of(wholes);
  const std::vector<reports::Results> runs = join_builds(std::move(wholes));
  const reports::Report report = report_of(runs, history);

  const bool holds_an_input = std::ranges::any_of(names, [&](const std::string& name) {
    std::error_code absent;
    return std::filesystem::equivalent(name, folder / "results.json", absent) ||
           std::filesystem::equivalent(name, folder, absent);
  });
  if (holds_an_input) {
    reports::write_report_files(folder, runs, report);
  } else if (exists(folder / "failures.csv") && exists(folder / "results.json")) {
    throw InputError(fmt::format("'{}' holds another run, whose report would be replaced: give another --out",
                                 folder.string()));
  } else {
    OutputFolder out(folder, "report");
    out.begin();
    if (runs.size() == 1) reports::write_merged_run(out.drafts(), runs[0]);
    reports::write_report_files(out.drafts(), runs, report);
    out.publish();
  }
  print_result(tables || runs.size() > 1 ? to_console(report) : to_first_screen(report));
  print_progress(fmt::format("The report is {}", (folder / "report.html").string()));
  return exit_for(report.verdict);
}

}  // namespace rainbench::cli
