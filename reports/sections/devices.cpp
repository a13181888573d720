#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reports/sections/sections.h"
#include "reports/verdict/compare.h"

// The same rows in several runs: devices side by side, and the commits of one as a trend.
namespace rainbench::reports {
namespace {

// One row as each of several runs measured it.
struct RowAcrossRuns {
  const BenchmarkRow* lead = nullptr;  // from the last run that has it
  Rows rows;                           // one for each run: null where it is absent or did other work
};

std::vector<RowAcrossRuns> rows_across(const Runs& runs) {
  std::vector<RowAcrossRuns> across;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = runs.size(); i-- > 0;) {
    for (const BenchmarkRow* row : timed_rows(*runs[i])) {
      const auto [place, is_new] = places.try_emplace(row->name, across.size());
      if (is_new) across.push_back({row, Rows(runs.size())});
      RowAcrossRuns& line = across[place->second];
      if (workload_difference(*line.lead, *row).empty()) line.rows[i] = row;
    }
  }
  return across;
}

// For each pass, the typical row among those that the most runs share.
std::vector<RowAcrossRuns> typical_across(const Runs& runs) {
  const std::vector<RowAcrossRuns> across = rows_across(runs);
  const auto gaps = [](const RowAcrossRuns* line) { return std::ranges::count(line->rows, nullptr); };
  std::vector<RowAcrossRuns> typical;
  for (auto& lines :
       group_by(pointers_to(across), [](const RowAcrossRuns& line) { return pass_title(*line.lead); })) {
    const auto fewest_gaps = gaps(*std::ranges::min_element(lines, {}, gaps));
    std::erase_if(lines, [&](const RowAcrossRuns* line) { return gaps(line) > fewest_gaps; });
    const BenchmarkRow* lead = typical_row(each(lines, std::mem_fn(&RowAcrossRuns::lead)));
    if (is_cost(*lead)) typical.push_back(**std::ranges::find(lines, lead, &RowAcrossRuns::lead));
  }
  return typical;
}

void add_time(Table& table, const BenchmarkRow* row) {
  table.extend_row(row != nullptr ? time_cell(*row) : Cell("–", Tone::muted));
  if (row == nullptr) table.notes = {"A dash: not measured, or measured with other parameters or inputs."};
}

bool has_row(const Results& run, const std::string& name) {
  return std::ranges::count(run.benchmarks, name, &BenchmarkRow::name) > 0;
}

Table devices_table(const Runs& latest, const std::vector<RowAcrossRuns>& rows) {
  const auto titles = each(latest, [&](const Results* run) { return device_title(*run, latest); });
  Table table{"Devices side by side", columns({"row"}, titles)};
  for (const RowAcrossRuns& line : rows) {
    table.add_row(line.lead->name);
    for (const BenchmarkRow* row : line.rows) add_time(table, row);
  }
  return table;
}

// Adds a line to the table for each device. One that lacks the row gives its own typical one, at any size.
Block pass_card(const RowAcrossRuns& pass, const Runs& latest, Table& table) {
  const std::string title = pass_title(*pass.lead);
  const auto of_pass = [&](const BenchmarkRow& row) { return pass_title(row) == title; };
  Bars list;  // the GPUs set its length, since their bars would vanish beside a software device's
  for (std::size_t i = 0; i < latest.size(); ++i) {
    const Results& run = *latest[i];
    const BenchmarkRow* row =
        has_row(run, pass.lead->name) ? pass.rows[i] : typical_row(where(timed_rows(run), of_pass));
    if (row == nullptr) continue;
    const std::string device = device_title(run, latest);
    table.add_row(title, device, work_of(*row), time_cell(*row), per_megapixel(*row), copy_ratio_of(*row));
    if (row->width == 0) continue;
    const std::string remark =
        fmt::format("{} at {}{}", time_cell(*row).text, job_of(*row),
                    row->copy_ratio ? fmt::format("; {} × copy", copy_ratio_of(*row)) : "");
    list.bars.push_back({device, row->time / pixels_of(*row), per_megapixel(*row), remark,
                         static_cast<int>(i), has_wrong_output(*row)});
    if (!is_software(run.context.device)) list.full = std::max(list.full, 1.5 * list.bars.back().length);
  }
  if (list.bars.size() < 2) return {};
  const Box caption{"", {Text{title, "", "strong"}, Text{"time a megapixel", "", "span"}}, "figcaption"};
  return Box{"card compact", {caption, list}, "figure"};
}

// The commit, with the shaders where only they tell two runs apart.
std::string build_tick(const Context& context, const Runs& history) {
  constexpr std::size_t short_commit = 7;
  constexpr std::size_t short_hash = 4;
  const bool ambiguous = std::ranges::any_of(history, [&](const Results* run) {
    return run->context.commit == context.commit && shaders_label(run->context) != shaders_label(context);
  });
  return context.commit.substr(0, short_commit) + (ambiguous ? "/" + shaders_label(context, short_hash) : "");
}

Chart trend_chart(const Runs& history, const RowAcrossRuns& pass) {
  Chart chart{
      pass_title(*pass.lead), work_of(*pass.lead), {"commit, by date of run"}, time_axis(Scale::zoomed)};
  chart.series = {Series{"", 0}};
  for (std::size_t i = 0; i < history.size(); ++i) {
    const Context& context = history[i]->context;
    const auto x = static_cast<double>(i);
    chart.x.ticks.push_back(
        {x, context.commit.empty() ? std::to_string(i + 1) : build_tick(context, history)});
    const BenchmarkRow* row = pass.rows[i];
    if (row == nullptr) continue;
    const std::string build =
        fmt::format("{}, shaders {}, {}", context.commit, shaders_label(context), context.date);
    chart.series[0].points.push_back(point_of(*row, x, build));
    chart.series.push_back({"", guide_colour, Stroke::solid, {{x, row->time_low}, {x, row->time_high}}});
  }
  return chart;
}

// A line for each run of one device, and a column for each pass.
Table trend_table(const Runs& history, const std::vector<RowAcrossRuns>& passes) {
  const auto titles = each(passes, [](const RowAcrossRuns& pass) { return pass_title(*pass.lead); });
  Table table{"Trend on " + run_title(history.back()->context),
              columns({"commit", "shaders", "date", "driver"}, titles)};
  for (std::size_t i = 0; i < history.size(); ++i) {
    const Context& context = history[i]->context;
    table.add_row(context.commit, shaders_label(context), context.date, context.device.driver_version);
    for (const RowAcrossRuns& pass : passes) add_time(table, pass.rows[i]);
  }
  return without_empty_columns(table);
}

}  // namespace

Section devices_section(const Runs& latest) {
  if (latest.size() < 2) return {};
  const std::vector<RowAcrossRuns> typical = typical_across(latest);
  Table passes{"Each pass, at each device's own size",
               columns({"pass", "device", "work"}, {"time", "a megapixel", "× copy"})};
  const Box cards{"charts",
                  each(typical, [&](const RowAcrossRuns& pass) { return pass_card(pass, latest, passes); })};

  const auto sharing = [&](const RowAcrossRuns& line) {
    return std::ranges::count_if(latest, [&](const Results* run) { return has_row(*run, line.lead->name); });
  };
  std::vector<RowAcrossRuns> shared = rows_across(latest);
  std::erase_if(shared, [&](const RowAcrossRuns& line) { return sharing(line) < 2; });
  // The text has one table: side by side, if the devices have a size in common.
  const auto timed =
      std::ranges::count_if(latest, [](const Results* run) { return !run->benchmarks.empty(); });
  const bool of_one_size = std::ranges::count(typical, timed, sharing) > 0;
  return {"Devices",
          "Each pass on each device, at a size that they share or else at its own. Shorter is faster, and a "
          "bar that fills its track may be cut off. The cost of particles follows their count more than the "
          "pixels.",
          {Listing{of_one_size ? devices_table(latest, typical) : passes, text_only}, cards,
           folded(passes, page_only),
           folded(devices_table(latest, shared), page_only, "The rows that devices share, side by side")}};
}

Section trend_section(const std::vector<Results>& runs) {
  Blocks blocks;
  for (const Runs& history : by_device(runs)) {
    if (history.size() < 2) continue;
    const std::vector<RowAcrossRuns> passes = typical_across(history);
    if (passes.empty()) continue;
    const auto chart = [&](const RowAcrossRuns& pass) { return Block(trend_chart(history, pass)); };
    blocks.insert(blocks.end(), {Text{run_title(history.back()->context), "", "h3"},
                                 Box{"charts", each(passes, chart)}, folded(trend_table(history, passes))});
  }
  return {"Trend", "Each run's time with its 95% interval. The time axes do not start at zero.", blocks};
}

}  // namespace rainbench::reports
