#include <fmt/format.h>

#include <set>

#include "reports/sections/findings.h"
#include "reports/sections/sections.h"

namespace rainbench::reports {
namespace {

std::string unusual_mode_of(const BenchmarkRow& row) {
  return mode_of(row) == "tuned cold" ? "" : mode_of(row);
}

ChartBar cost_bar(const BenchmarkRow& row, const Context& context) {
  const std::string extent = is_one_frames_work(row)
                                 ? frame_share_of(row, context) + " of " + refresh_of(context)
                                 : fmt::format("{} {} in all", row.items, row.item_name);
  const std::string remark =
      join_filled({caution_of(row).text, extent, job_of(row), unusual_mode_of(row)}, " · ");
  const int colour = measures_peak(row) ? guide_colour : 0;
  return {pass_title(row), row.time, time_cell(row.time), remark, colour, !fault_of(row).empty()};
}

// What the first screen has in place of the rows of a wide selection. Failures take its room.
Table pass_table(const Results& results) {
  if (is_narrow(results)) return {};
  Table table{.notes{"--tables prints every row and the cases of each pass, and report.html has them too."}};
  if (headline_row(results) != nullptr && !failures_of(results).empty()) return table;
  table.title = "Cost of each pass";
  table.columns = columns({"pass"}, {"time", "95%", "of " + refresh_of(results.context), "× copy"}, {"job"});
  for (const Rows& pass : group_by(where(timed_rows(results), is_cost), &BenchmarkRow::pass)) {
    const Rows unlabelled = where(pass, [](const BenchmarkRow& row) { return row.label.empty(); });
    const BenchmarkRow& row = *typical_row(unlabelled.empty() ? pass : unlabelled);
    table.add_row(pass_title(row), time_cell(row), interval_of(row), frame_share_of(row, results.context),
                  copy_ratio_of(row),
                  join_filled({job_of(row), unusual_mode_of(row),
                               row.clock == "host" ? "by the host's clock" : "", caution_of(row).text},
                              ", "));
  }
  return without_empty_columns(table);
}

}  // namespace

Section cost_section(const Results& results) {
  const Context& context = results.context;
  Table table{
      "Cost of each pass",
      columns({"pass"}, {"time", "of " + refresh_of(context), "95%", "× copy", "of peak", "plain / tuned"},
              {"row", "caution"})};
  Bars framed;
  Bars others;  // they draw no frame, and may dwarf the rest
  for (const BenchmarkRow* row : where(typical_rows(results), is_cost)) {
    (row->width > 0 ? framed : others).bars.push_back(cost_bar(*row, context));
    const BenchmarkRow* plain = row->variant == "tuned" ? in_variant(results, *row, "plain") : nullptr;
    table.add_row(pass_title(*row), time_cell(row->time), frame_share_of(*row, context),
                  Cell(interval_of(*row), Tone::muted), copy_ratio_of(*row), floor_share_of(*row),
                  plain != nullptr ? format_number(plain->time / row->time) : "",
                  Cell(work_of(*row), Tone::muted), caution_of(*row));
  }
  return {"Cost",
          fmt::format("The time of each pass, from its tuned kernel with a cold cache where the run has that "
                      "row. A frame at {} lasts {}.",
                      refresh_of(context), format_time(frame_time(context))),
          {Listing{pass_table(results), first_screen_only}, Box{"card", {framed}}, Box{"card", {others}},
           folded(without_empty_columns(table), {.in_terminal = false},
                  "With intervals, ratios to the copy and shares of the peak rate")}};
}

Section tuning_section(const Results& results) {
  std::vector<std::pair<const BenchmarkRow*, const BenchmarkRow*>> pairs;
  TimeUnit unit;
  for (const BenchmarkRow* row : typical_rows(results)) {
    const BenchmarkRow* plain = in_variant(results, *row, "plain");
    if (plain == nullptr || plain == row) continue;
    pairs.emplace_back(row, plain);
    for (const double time : {row->time, plain->time}) unit.fit(time);
  }
  std::vector<ChartBar> bars;
  bars.reserve(pairs.size());
  for (const auto& [row, plain] : pairs) {
    bars.push_back(
        {pass_title(*row), 1 - row->time / plain->time, format_number(plain->time / row->time) + "×",
         fmt::format("{} plain, {} tuned", time_cell(*plain).text_in(unit), time_cell(*row).text_in(unit)), 0,
         has_wrong_output(*row) || has_wrong_output(*plain)});
  }
  return {"Plain against tuned",
          "How many times as fast the tuned kernel is as the one that reads like its formula. The bar is the "
          "share of the time that it saves.",
          {Box{"card", {Bars{bars, 1}}}}};
}

}  // namespace rainbench::reports
