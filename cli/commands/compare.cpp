
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/suite/journal.h"
#include "reports/tables/comparison.h"
#include "support/files.h"

namespace rainbench::cli {
namespace {

Exit compare_files(const Arguments& arguments) {
  reports::CompareOptions options{.strict = arguments.has("--strict"),
                                  .allow_different = arguments.has("--allow-different")};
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
  return verdict_exit(comparison.verdict.passed);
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
             {"--allow-different", "", "Compare although the devices, parameters or inputs differ"},
             {"--out", "DIR", "Also write compare.md and compare.csv there"}}}},
          {"rainbench compare base/results.json new/results.json",
           "rainbench compare base/results.json new/results.json --threshold 1% --strict --out new"},
          compare_files};
}

}  // namespace rainbench::cli
