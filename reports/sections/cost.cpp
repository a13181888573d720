#include <fmt/format.h>

#include <set>

#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

ChartBar cost_bar(const BenchmarkRow& row, const Context& context) {
  const std::string extent = is_one_frames_work(row)
                                 ? frame_share_of(row, context) + " of " + refresh_of(context)
                                 : fmt::format("{} {} in all", row.items, row.item_name);
  const std::string mode = mode_of(row) == "tuned cold" ? "" : mode_of(row);
  const std::string remark = join_filled({caution_of(row).text, extent, job_of(row), mode}, " · ");
  const int colour = measures_peak(row) ? guide_colour : 0;
  return {pass_title(row), row.time, format_number(row.time / 1e3) + " ms",
          remark,          colour,   !fault_of(row).empty()};
}

}  // namespace

Section cost_section(const Results& results) {
  const Context& context = results.context;
  Table table{
      "Cost of each pass",
      columns({"pass"}, {"ms", "of " + refresh_of(context), "95%", "× copy", "of peak", "plain / tuned"},
              {"row", "caution"})};
  Bars framed;
  Bars others;  // they draw no frame, and may dwarf the rest
  for (const BenchmarkRow* row : where(typical_rows(results), is_cost)) {
    (row->width > 0 ? framed : others).bars.push_back(cost_bar(*row, context));
    const BenchmarkRow* plain = row->variant == "tuned" ? in_variant(results, *row, "plain") : nullptr;
    table.add_row(pass_title(*row), format_number(row->time / 1e3), frame_share_of(*row, context),
                  Cell(interval_of(*row), Tone::muted), copy_ratio_of(*row), floor_share_of(*row),
                  plain != nullptr ? format_number(plain->time / row->time) : "",
                  Cell(work_of(*row), Tone::muted), caution_of(*row));
  }
  return {"Cost",
          fmt::format("The time of each pass, from its tuned kernel with a cold cache where the run has that "
                      "row. A frame at {} lasts {}.",
                      refresh_of(context), format_time(frame_time(context))),
          {Box{"card", {framed}}, Box{"card", {others}},
           folded(without_empty_columns(table), {.in_terminal = false},
                  "With intervals, ratios to the copy and shares of the peak rate")}};
}

Section tuning_section(const Results& results) {
  std::vector<ChartBar> bars;
  for (const BenchmarkRow* row : typical_rows(results)) {
    const BenchmarkRow* plain = in_variant(results, *row, "plain");
    if (plain == nullptr || plain == row) continue;
    bars.push_back({pass_title(*row), 1 - row->time / plain->time,
                    format_number(plain->time / row->time) + "×",
                    fmt::format("{} plain, {} tuned", time_cell(*plain).text, time_cell(*row).text), 0,
                    has_wrong_output(*row) || has_wrong_output(*plain)});
  }
  return {"Plain against tuned",
          "How many times as fast the tuned kernel is as the one that reads like its formula. The bar is the "
          "share of the time that it saves.",
          {Box{"card", {Bars{bars, 1}}}}};
}

}  // namespace rainbench::reports
