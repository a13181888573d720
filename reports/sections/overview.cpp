#include <fmt/core.h>

#include <algorithm>

#include "reports/sections/findings.h"
#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

Block tile(const std::string& label, const std::string& figure, const std::string& remark,
           bool failing = false) {
  const Text large{figure, failing ? "bad" : "", "strong"};
  return Box{"card tile", {Text{label, "", "span"}, large, Text{remark, "", "small"}}};
}

Box tiles_of(const Results& results) {
  Blocks tiles;
  if (const BenchmarkRow* row = headline_row(results)) {
    tiles = {tile("All the rain, " + interval_of(*row), format_number(row->time / 1e3) + " ms", job_of(*row),
                  !fault_of(*row).empty()),
             tile(fmt::format("Of a {} frame", refresh_of(results.context)),
                  format_percent(row->time / frame_time(results.context)),
                  row->copy_ratio ? copy_ratio_of(*row) + " times a copy of the frame" : "")};
  }
  const std::size_t failed = failures_of({.conformance = results.conformance}).size();
  if (const std::size_t cases = results.conformance.size(); cases > 0) {
    const std::size_t passed = std::ranges::count(results.conformance, Status::pass, &CaseResult::status);
    tiles.push_back(
        tile("Cases passed", fmt::format("{} / {}", passed, cases),
             fmt::format("{} failed, {} skipped, flaky or expected", failed, cases - passed - failed),
             failed > 0));
  }
  if (const std::size_t rows = results.benchmarks.size() + results.unmeasured.size(); rows > 0) {
    const std::size_t faulty = failures_of(results).size() - failed;
    const std::size_t unstable = std::ranges::count_if(results.benchmarks, &BenchmarkRow::unstable);
    tiles.push_back(tile("Rows measured", fmt::format("{} / {}", results.benchmarks.size(), rows),
                         fmt::format("{} failed, {} unstable", faulty, unstable), faulty > 0));
  }
  return {"tiles", tiles};
}

}  // namespace

Section overview_section(const Results& results) {
  const BenchmarkRow* row = headline_row(results);
  if (row == nullptr) return {.blocks{tiles_of(results)}};
  Table table{fmt::format("All the rain costs {} {} {}, {} ({}){}", format_time(row->time), interval_of(*row),
                          row->timeline ? "at its peak" : "a frame", share_of_frame(*row, results.context),
                          job_of(*row), caution_suffix(*row))};
  Stack stack{"Where the frame's time goes. "};
  for (const Stage& stage : row->stages) {
    table.add_row(stage.name, format_time(stage.time));
    stack.parts.push_back(
        {stage.name, stage.time, format_time(stage.time), "", static_cast<int>(stack.parts.size())});
  }
  if (!row->stages.empty()) table.columns = columns({"stage"}, {"time"});
  if (row->stages.size() > 1) {  // a lone stage's time is the row's
    table.note("Stages are timed in another batch, whose timestamps add to their times.");
    stack.caption += table.notes[0];
  }
  return {.blocks{Listing{table, text_only}, tiles_of(results), Box{"card stages", {stack}}}};
}

}  // namespace rainbench::reports
