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
    const TimeUnit unit{row->time};
    tiles = {
        tile("All the rain, " + interval_of(*row), unit(row->time), job_of(*row), !fault_of(*row).empty()),
        tile(fmt::format("Of a {} frame", refresh_of(results.context)),
             format_percent(row->time / frame_time(results.context)),
             row->copy_ratio ? copy_ratio_of(*row) + " times a copy of the frame" : "")};
    if (const BenchmarkRow* usual = usual_row(results, *row)) {
      tiles.push_back(
          tile("Usual frame, " + interval_of(*usual), unit(usual->time),
               "with the splash idle; " + share_of_frame(*usual, results.context) + caution_suffix(*usual),
               !fault_of(*usual).empty()));
    }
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
  const TimeUnit unit{row->time};
  Table cost{fmt::format("All the rain costs {} {} {}, {} ({}){}", unit(row->time), interval_of(*row),
                         row->timeline ? "at its peak" : "a frame", share_of_frame(*row, results.context),
                         job_of(*row), caution_suffix(*row))};
  if (const BenchmarkRow* usual = usual_row(results, *row)) {
    cost.note("The usual frame, with the splash idle, costs {} {}, {}{}.", unit(usual->time),
              interval_of(*usual), share_of_frame(*usual, results.context), caution_suffix(*usual));
  }
  Table stages{cost.notes.empty() ? "" : "Stages of the frame with its splash", columns({"stage"}, {"time"})};
  Stack stack{"Where the frame's time goes. "};
  for (const Stage& stage : row->stages) {
    stages.add_row(stage.name, unit(stage.time));
    stack.parts.push_back(
        {stage.name, stage.time, unit(stage.time), "", static_cast<int>(stack.parts.size())});
  }
  if (row->stages.size() > 1) {  // a lone stage's time is the row's
    stages.notes = {stage_caution};
    stack.caption += stage_caution;
  }
  // The cost of each pass takes their room.
  const Listing split{stages, {.on_page = false, .screen = if_narrow(results)}};
  return {.blocks{Listing{cost, text_only}, split, tiles_of(results), Box{"card stages", {stack}}}};
}

}  // namespace rainbench::reports
