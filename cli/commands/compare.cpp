
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/suite/journal.h"
#include "reports/tables/comparison.h"
#include "support/files.h"

namespace rainbench::cli {
namespace {

Exit compare_files(const Arguments& arguments) {
  reports::CompareOptions options{.strict = arguments.has("--strict"),
                                  .allow_different = arguments.has("--allow-different"),
                                  .least_psnr = arguments.number("--min-psnr", 0, 300),
                                  .ignore_alpha = arguments.has("--ignore-alpha")};
  if (const auto threshold = arguments.text("--threshold"))
    options.threshold = reports::parse_threshold(*threshold);
  const reports::Results base = read_results_or_journal(*arguments.text("BASE"));
  const reports::Results next = read_results_or_journal(*arguments.text("NEW"));
  const reports::Comparison comparison = reports::compare(base, next, options);

  print_result(console_summary(comparison));
  if (const auto out = arguments.text("--out")) {
    write_file(std::filesystem::path(*out) / "compare.md", markdown_summary(comparison));
    write_file(std::filesystem::path(*out) / "compare.csv", to_csv(data_table(comparison)));
  }
  return exit_for(comparison.verdict);
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Say whether a run is slower or less correct than an earlier one",
          {{"Comparison",
            {{.name = "BASE", .help = "The earlier results.json, or its folder", .required = true},
             {.name = "NEW", .help = "The results.json to judge", .required = true},
             {"--threshold", "PERCENT", "How much a row may slow, or a shader grow (default 5%)"},
             {"--strict", "", "Fail on an unsure row that may be slower"},
             {"--allow-different", "", "Compare although the devices, parameters, inputs or pictures differ"},
             {"--min-psnr", "DB", "Of a pass without a reference, against the base's picture (default 50)"},
             {"--ignore-alpha", "", "Compare only the colour of those pictures"},
             {"--out", "DIR", "Also write compare.md and compare.csv there"}}}},
          {"rainbench compare base/results.json new/results.json",
           "rainbench compare base/results.json new/results.json --threshold 1% --strict --out new"},
          compare_files,
          BarServes::anything};
}

}  // namespace rainbench::cli
