#include "reports/run_files.h"

#include <fmt/core.h>

#include "reports/html/pictures.h"
#include "reports/html/report.h"
#include "reports/junit.h"
#include "reports/results/file.h"
#include "reports/tables/fleet.h"
#include "reports/tables/timing.h"
#include "support/files.h"

namespace rainbench::reports {
namespace {

void write_records(const std::filesystem::path& folder, const Results& results) {
  write_file(folder / "results.json", results_json(results));
  write_file(folder / "junit.xml", junit_xml(results));
}

}  // namespace

void write_run_files(const std::filesystem::path& folder, const Results& results) {
  write_records(folder, results);
  std::vector<Results> runs{results};
  place_pictures(runs[0], std::filesystem::absolute(folder));
  write_report_files(folder, runs);
}

void write_shader_files(const std::filesystem::path& folder, const Results& results) {
  write_file(folder / "results.json", results_json(results));
  write_file(folder / "summary.md", markdown_summary(std::vector{results}));
  write_file(folder / "report.html", html_report({results}));
}

void write_merged_run(const std::filesystem::path& folder, Results results) {
  std::size_t copied = 0;
  for (Picture* picture : all_pictures(results)) {
    const std::optional<std::string> png = read_picture(*picture);
    if (!png) continue;
    picture->path = fmt::format("pictures/{}.png", ++copied);
    write_file(folder / picture->path, *png);
  }
  write_records(folder, results);
}

void write_report_files(const std::filesystem::path& folder, const std::vector<Results>& runs) {
  write_file(folder / "summary.md", markdown_summary(runs));
  write_file(folder / "benchmarks.csv", to_csv(data_table(runs)));
  write_file(folder / "report.html", html_report(runs));
}

}  // namespace rainbench::reports
