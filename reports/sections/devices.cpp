#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/sections/sections.h"
#include "reports/verdict/compare.h"
#include "support/text.h"

// The same rows on several devices, side by side.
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
  Rows rows;
  TimeUnit unit;
  for (std::size_t i = 0; i < latest.size(); ++i) {
    const Results& run = *latest[i];
    rows.push_back(has_row(run, pass.lead->name) ? pass.rows[i]
                                                 : typical_row(where(timed_rows(run), of_pass)));
    if (rows[i] != nullptr) unit.fit(rows[i]->time);
  }
  for (std::size_t i = 0; i < latest.size(); ++i) {
    const Results& run = *latest[i];
    const BenchmarkRow* row = rows[i];
    if (row == nullptr) continue;
    const std::string device = device_title(run, latest);
    table.add_row(title, device, work_of(*row), time_cell(*row), per_megapixel(*row), copy_ratio_of(*row));
    if (row->width == 0) continue;
    const std::string remark = join_filled({job_of(*row), per_megapixel(*row).text_in(unit) + " a megapixel",
                                            row->copy_ratio ? copy_ratio_of(*row) + " × copy" : ""},
                                           "; ");
    list.bars.push_back(
        {device, row->time, time_cell(*row), remark, static_cast<int>(i), has_wrong_output(*row)});
    if (!is_software(run.context.device)) list.full = std::max(list.full, 1.5 * list.bars.back().length);
  }
  if (list.bars.size() < 2) return {};
  const Box caption{"", {Text{title, "", "strong"}}, "figcaption"};
  return Box{"card compact", {caption, list}, "figure"};
}

// The rows with right output that the most devices share, and of those the ones that tell of the rain.
std::vector<RowAcrossRuns> rows_to_rank_by(const Runs& latest) {
  std::vector<RowAcrossRuns> lines = rows_across(latest);
  for (RowAcrossRuns& line : lines)
    std::ranges::replace_if(
        line.rows, [](auto* row) { return row != nullptr && has_wrong_output(*row); }, nullptr);
  const auto devices = [](const RowAcrossRuns& line) {
    return each(line.rows, [](const BenchmarkRow* row) { return row != nullptr; });
  };
  const auto sharing = [&](const RowAcrossRuns& line) { return std::ranges::count(devices(line), true); };
  std::erase_if(lines, [&](const RowAcrossRuns& line) { return !is_cost(*line.lead) || sharing(line) < 2; });
  if (lines.empty()) return {};
  const RowAcrossRuns widest = std::ranges::max(lines, {}, [&](const RowAcrossRuns& line) {
    return std::pair(!measures_peak(*line.lead), sharing(line));
  });
  std::erase_if(lines, [&](const RowAcrossRuns& line) {
    return devices(line) != devices(widest) || measures_peak(*line.lead) != measures_peak(*widest.lead);
  });
  return lines;
}

}  // namespace

Section ranking_section(const Runs& latest) {
  const std::vector<RowAcrossRuns> lines = rows_to_rank_by(latest);
  if (lines.empty()) return {};
  const auto title_of = [&](std::size_t device) { return device_title(*latest[device], latest); };
  std::vector<std::pair<double, std::size_t>> ranked;  // by the geometric mean of their times
  std::vector<std::string> unranked;
  for (std::size_t device = 0; device < latest.size(); ++device) {
    if (lines[0].rows[device] == nullptr) {
      if (!latest[device]->benchmarks.empty()) unranked.push_back(title_of(device));
      continue;
    }
    double sum = 0;
    for (const RowAcrossRuns& line : lines) sum += std::log(line.rows[device]->time);
    ranked.emplace_back(std::exp(sum / static_cast<double>(lines.size())), device);
  }
  std::ranges::sort(ranked);

  const Rows leads = each(lines, std::mem_fn(&RowAcrossRuns::lead));
  const Rows headlines =
      where(leads, [](const BenchmarkRow& row) { return row.role == Role::headline && row.label.empty(); });
  const RowAcrossRuns& shown =
      *std::ranges::find(lines, typical_row(headlines.empty() ? leads : headlines), &RowAcrossRuns::lead);
  const std::size_t fastest = ranked[0].second;
  const double lead = ranked[1].first / ranked[0].first;
  Table table{lead < 1 + 2 * process_noise
                  ? fmt::format("{} and {} are equally fast", title_of(fastest), title_of(ranked[1].second))
                  : fmt::format("{} is faster than {}: {} times as fast on average", title_of(fastest),
                                title_of(ranked[1].second), format_number(lead)),
              columns({"device"}, {"time", "× the fastest's time", "least", "most"})};
  Bars bars;
  std::set<std::uint32_t> methods;
  std::set<std::string> shaders;
  for (const auto& [mean, device] : ranked) {
    const BenchmarkRow& row = *shown.rows[device];
    const auto [least, most] = std::ranges::minmax(each(lines, [&, one = device](const RowAcrossRuns& line) {
      return line.rows[one]->time / line.rows[fastest]->time;
    }));
    const std::string ratio = format_number(mean / ranked[0].first);
    table.add_row(title_of(device), time_cell(row), ratio, format_number(least), format_number(most));
    const std::string remark = fmt::format("its rows take {} times as long, from {} to {}", ratio,
                                           format_number(least), format_number(most));
    bars.bars.push_back({title_of(device), row.time, time_cell(row), device == fastest ? "" : remark,
                         static_cast<int>(device)});
    methods.insert(row.method);
    shaders.insert(shaders_label(latest[device]->context));
  }
  table.note("The time is that of {}. The ratio is the geometric mean over {} in common.", shown.lead->name,
             counted(lines.size(), "row"));
  if (methods.size() > 1) table.note("The runs differ in their timing method, which is part of the ratio.");
  if (shaders.size() > 1) table.note("The runs differ in their shaders, which are part of the ratio.");
  if (!unranked.empty()) table.note("Not ranked, for lack of those rows: {}.", join(unranked, "; "));
  return {.blocks{
      Listing{table, text_only},
      Box{"card fleet", {Text{table.title, "", "h2"}, bars, Listing{{.notes = table.notes}, page_only}}}}};
}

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
          "bar that fills its track may be cut off.",
          {Listing{of_one_size ? devices_table(latest, typical) : passes, text_only}, cards,
           folded(passes, page_only),
           folded(devices_table(latest, shared), page_only, "The rows that devices share, side by side")}};
}

}  // namespace rainbench::reports
