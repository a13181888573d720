#include "cli/commands/commands.h"
#include "reports/exports.h"
#include "reports/sections/report.h"
#include "runner/output/console.h"
#include "runner/run/journal.h"
#include "support/files.h"

namespace rainbench::cli {

Exit compare_command(Flags& flags) {
  std::filesystem::path base_file, new_file;
  reports::CompareOptions options;
  std::optional<std::filesystem::path> out;
  flags.heading("Comparison");
  flags.text({"BASE", "", "The earlier results.json, or its folder"}, base_file)->required();
  flags.text({"NEW", "", "The results.json to judge"}, new_file)->required();
  flags.parsed({"--threshold", "PERCENT", "How much a row may slow, or a shader grow (default 5%)"},
               options.threshold, reports::parse_threshold);
  flags.toggle("--strict", "Fail on an unsure row that may be slower", options.strict);
  flags.toggle("--allow-different", "Compare although the devices, parameters, inputs or pictures differ",
               options.allow_different);
  flags.number({"--min-psnr", "DB", "Of a pass without a reference, against the base's picture (default 50)"},
               options.least_psnr, 0, 300);
  flags.toggle("--ignore-alpha", "Compare only the colour of those pictures", options.ignore_alpha);
  flags.text({"--out", "DIR", "Also write compare.md and compare.csv there"}, out);
  flags.parse();

  const reports::Results base = read_results_or_journal(base_file);
  const reports::Comparison comparison = reports::compare(base, read_results_or_journal(new_file), options);
  print_result(to_console(report_of(comparison)));
  if (out) {
    write_file(*out / "compare.md", to_markdown(report_of(comparison)));
    write_file(*out / "compare.csv", to_csv(data_table(comparison)));
  }
  return exit_for(comparison.verdict);
}

}  // namespace rainbench::cli
