#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "reports/run_files.h"
#include "reports/sections/report.h"
#include "runner/output/console.h"
#include "runner/output/output_folder.h"
#include "runner/revision.h"
#include "runner/run/stored.h"

namespace rainbench::cli {

Exit history_command(Flags& flags) {
  Words names;
  reports::HistoryOptions options;
  std::filesystem::path folder = "rainbench-history";
  flags.heading("History");
  flags.texts({"FILE", "", "A results.json, or a folder with any number of them below it"}, names)
      ->required();
  flags.parsed({"--threshold", "PERCENT", "How much slower than its best level a row may be (default 5%)"},
               options.threshold, reports::parse_threshold);
  flags.repeated({"--accept", "REV", "Levels before this revision do not count"},
                 [&](const std::string& name) { options.accepted.push_back(find_revision(name)); });
  flags.text({"--out", "DIR", "Where the report and history.csv go (default rainbench-history)"}, folder);
  flags.parse();

  if (std::error_code unreadable; exists(folder / "results.json", unreadable)) {
    throw InputError(
        fmt::format("'{}' holds a run, whose report would be replaced: give another --out", folder.string()));
  }
  OutputFolder out(folder, "history");
  out.reserve({"report.html", "summary.md", "history.csv"});
  const reports::History history = history_of(read_stored_runs(names), options);
  const reports::Report report = report_of(history);
  out.begin();
  write_history_files(out.drafts(), history, report);
  out.publish();
  print_result(to_console(report));
  print_progress(fmt::format("The report is {}", (folder / "report.html").string()));
  return exit_for(history.verdict);
}

}  // namespace rainbench::cli
