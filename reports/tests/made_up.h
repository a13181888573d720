#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "reports/exports.h"
#include "reports/sections/report.h"
#include "reports/sections/sections.h"
#include "support/error.h"

namespace rainbench::reports {

using testing::HasSubstr;
using testing::Not;

inline const std::string hostile = R"(=<b>"&|=)";

inline BenchmarkRow made_up_row(const std::string& pass, double time, const std::string& variant = "tuned",
                                std::uint32_t height = 2160, std::uint64_t count = 0) {
  return {.name = fmt::format("{}/{}/{}/{}", pass, variant, height, count),
          .pass = pass,
          .variant = variant,
          .width = height * 16 / 9,
          .height = height,
          .format = "rgba16f",
          .count = count,
          .cache = "cold",
          .parameters = {{"opacity", "1"}},
          .input_hash = "abc",
          .time = time,
          .time_low = time * 0.999,
          .time_high = time * 1.001,
          .host_time = 2,
          .samples = {time, time * 0.999, time * 1.001, time, time, time, time},
          .repeats = 4,
          .clock = "gpu",
          .bytes_read = 1000,
          .bytes_written = 1000,
          .items = 500,
          .memory_bytes = 2000,
          .copy_ratio = 2,
          .floor_share = 0.5,
          .role = pass == "copy"    ? Role::unit
                  : pass == "frame" ? Role::headline
                                    : Role::effect};
}

inline Results made_up_run(std::vector<BenchmarkRow> rows, std::vector<CaseResult> cases = {}) {
  return {.context = {.date = "2026-01-01T00:00:00Z",
                      .version = "0.1.0",
                      .commit = "c0ffee1",
                      .device = {"Alpha", "discrete", "Acme", "1.0", "1.3"},
                      .suite = "full"},
          .benchmarks = std::move(rows),
          .conformance = std::move(cases)};
}

inline Report report_of(const std::vector<Results>& runs) { return report_of(runs, history_of(runs)); }
std::string console_summary(const auto& subject) { return to_console(report_of(subject)); }
std::string markdown_summary(const auto& subject) { return to_markdown(report_of(subject)); }
inline std::string html_report(const std::vector<Results>& runs) { return to_html(report_of(runs)); }

inline std::vector<Results> merge_runs(const std::vector<ResultsFile>& files) {
  return join_builds(whole_runs(files));
}

// In order, wherever they are shown.
inline std::vector<Table> tables_of(const Section& section) {
  std::vector<Table> tables;
  visit_each<Listing>(section.blocks, [&](const Listing& listing) { tables.push_back(listing.table); });
  return tables;
}

// The message of the InputError that `action` throws.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

inline std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace rainbench::reports
