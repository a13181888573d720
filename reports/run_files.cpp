#include "reports/run_files.h"

#include <fmt/core.h>

#include "reports/exports.h"
#include "reports/render/pictures.h"
#include "reports/results/file.h"
#include "reports/sections/report.h"
#include "support/files.h"

namespace rainbench::reports {
namespace {

void write_records(const std::filesystem::path& folder, const Results& results) {
  write_file(folder / "results.json", results_json(results));
  write_file(folder / "junit.xml", junit_xml(results));
}

void write_report(const std::filesystem::path& folder, const Report& report) {
  write_file(folder / "summary.md", to_markdown(report));
  write_file(folder / "report.html", to_html(report));
}

}  // namespace

void write_run_files(const std::filesystem::path& folder, const Results& results) {
  write_records(folder, results);
  std::vector<Results> runs{results};
  place_pictures(runs[0], std::filesystem::absolute(folder));
  write_report_files(folder, runs, report_of(runs[0]));
}

void write_shader_files(const std::filesystem::path& folder, const Results& results) {
  write_file(folder / "results.json", results_json(results));
  write_report(folder, report_of(results));
}

void write_merged_run(const std::filesystem::path& folder, Results results) {
  std::size_t copied = 0;
  for (Picture* picture : all_pictures(results)) {
    std::string png;
    try {
      png = read_png(*picture, max_embedded_bytes);
    } catch (const InputError&) {
      continue;  // the report says why
    }
    picture->path = fmt::format("pictures/{}.png", ++copied);
    write_file(folder / picture->path, png);
  }
  write_records(folder, results);
}

void write_report_files(const std::filesystem::path& folder, const std::vector<Results>& runs,
                        const Report& report) {
  write_file(folder / "benchmarks.csv", benchmarks_csv(runs));
  write_report(folder, report);
}

void write_history_files(const std::filesystem::path& folder, const History& history, const Report& report) {
  write_file(folder / "history.csv", to_csv(data_table(history)));
  write_report(folder, report);
}

}  // namespace rainbench::reports
