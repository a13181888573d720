#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "reports/sections/findings.h"
#include "reports/sections/sections.h"
#include "reports/verdict/clock.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// Sampling ends at a time cap, so on a busy machine a row may be left this uncertain.
constexpr double widest_quiet_interval = 0.1;

// Writes the notes of a table of all timed rows. Numbers each distinct one, since hundreds may share it.
class Footnotes {
 public:
  Footnotes(const Results& results, Table& table) : table_(table) {
    for (const BenchmarkRow& row : results.benchmarks)
      highest_clock_speed_ = std::max(highest_clock_speed_, row.clock_speed.value_or(0));
    if (!where(timed_rows(results), &BenchmarkRow::floor_share).empty())
      table.note(
          "of peak: its bytes' rate over this device's measured peak. Compression or a cache can exceed it.");
    if (!where(timed_rows(results), &BenchmarkRow::unstable).empty())
      table.note(
          "~ marks an unstable row: its time drifted, as when another program or the device's clock moves "
          "it.");
  }

  Cell refer(const Rows& rows) {
    std::set<std::size_t> numbers;
    for (const BenchmarkRow* row : rows) {
      for (const std::string& note : row->notes) numbers.insert(number(note));
      if (row->clock == "host") numbers.insert(number("timed by the host's clock"));
      if (const double speed = row->clock_speed.value_or(0);
          speed > 0 && speed * clock_moved <= highest_clock_speed_)
        numbers.insert(number("the GPU's clock was below its highest in this run"));
      if (interval_share(*row) > widest_quiet_interval)
        numbers.insert(number("too noisy to rely on: another program was probably using the device"));
    }
    std::string marks;
    for (const std::size_t mark : numbers) marks += fmt::format("[{}]", mark);
    return {marks, Tone::muted};
  }

 private:
  std::size_t number(const std::string& note) {
    const auto [place, is_new] = numbers_.try_emplace(note, numbers_.size() + 1);
    if (is_new) table_.note("[{}] {}", place->second, note);
    return place->second;
  }

  Table& table_;
  double highest_clock_speed_ = 0;
  std::map<std::string, std::size_t> numbers_;
};

std::string bandwidth_of(const BenchmarkRow& row) {
  const auto bytes = static_cast<double>(row.bytes_read + row.bytes_written);
  return bytes > 0 ? fmt::format("{:.{}f}", bytes / row.time / 1e3, bytes / row.time < 1e4 ? 2 : 0) : "";
}

Table case_table(const Results& results) {
  Table table{"Every case", columns({"name", "status"}, {"error / bound"}, {"notes"})};
  for (const CaseResult& result : results.conformance) {
    const Tone unless_failed = result.status == Status::pass ? Tone::good : Tone::warning;
    table.add_row(
        result.name, Cell(status_name(result.status), fails(result.status) ? Tone::bad : unless_failed),
        result.worst ? format_number(result.worst->share) : "", Cell(join(result.notes, "; "), Tone::muted));
  }
  return without_empty_columns(table);
}

// Of the rows that have several, if those are few.
Table stage_times_table(const Results& results) {
  Table table{"Stages", columns({"row", "stage"}, {"time"}), {}, {stage_caution}};
  constexpr std::size_t most_rows = 12;
  Rows rows = where(timed_rows(results), [](const BenchmarkRow& row) { return row.stages.size() > 1; });
  if (rows.size() > most_rows) return table;
  std::erase(rows, headline_row(results));  // the overview has those
  for (const BenchmarkRow* row : rows) {
    for (const Stage& stage : row->stages)
      table.add_row(&stage == row->stages.data() ? row->name : "", stage.name, time_cell(stage.time));
  }
  return table;
}

Table stage_table(const Results& results) {
  const auto figure = [](const auto& statistic) {
    const auto& [name, value] = statistic;
    return name + (value == std::floor(value) ? fmt::format(" {:.0f}", value) : fmt::format(" {:g}", value));
  };
  Table table{"Stages, with the driver's statistics",
              columns({"row", "stage"}, {"time"}, {"the driver's figures"})};
  for (const BenchmarkRow* row :
       results.benchmarks.size() <= few_rows ? timed_rows(results) : typical_rows(results)) {
    for (const Stage& stage : row->stages)
      table.add_row(&stage == row->stages.data() ? row->name : "", stage.name, time_cell(stage.time),
                    Cell(join(each(stage.statistics, figure), ", "), Tone::muted));
  }
  table.notes = {"Only the times are measured. Any other figure is as the driver reports it, unchecked."};
  return without_empty_columns(table);
}

}  // namespace

Table row_table(const Results& results) {
  Table table{"Benchmarks", columns({"name"}, {"time", "95%", "× copy", "of peak", "GB/s", "host", "memory",
                                               "budget", "notes"})};
  Footnotes footnotes(results, table);
  for (const BenchmarkRow* row : timed_rows(results)) {
    table.add_row(row->name, time_cell(*row), Cell(interval_of(*row), Tone::muted), copy_ratio_of(*row),
                  floor_share_of(*row), bandwidth_of(*row), time_cell(row->host_time),
                  format_bytes(static_cast<double>(row->memory_bytes)), budget_cell(*row),
                  footnotes.refer({row}));
  }
  return without_empty_columns(table);
}

Table job_table(const Results& results) {
  const Rows rows = timed_rows(results);
  std::set<std::string> modes;
  for (const BenchmarkRow* row : rows) modes.insert(mode_of(*row));
  Table table{"Benchmarks",
              {{"pass"}, {"size", Align::right}, {"format"}, {"count", Align::right}, {"sweep"}}};
  for (const std::string& mode : modes) table.columns.push_back({mode, Align::right});
  for (const char* title : {"95%", "× copy", "of peak", "GB/s", "notes"})
    table.columns.push_back({title, Align::right});

  table.note("From 95% on, a line describes its tuned, cold row, or else the nearest to that.");
  Footnotes footnotes(results, table);
  for (const Rows& pass : group_by(rows, pass_title)) {
    std::vector<Rows> jobs = group_by(pass, job_of);
    std::ranges::stable_sort(jobs, {}, [](const Rows& job) {
      return std::tuple(job[0]->format, pixels_of(*job[0]), job[0]->width, job[0]->count);
    });
    for (const Rows& job : jobs) {
      const BenchmarkRow& lead = *typical_row(job);
      table.add_row(pass_title(lead), size_of(lead), lead.format,
                    lead.count > 0 ? format_count(lead.count) : "", sweep_of(lead));
      for (const std::string& mode : modes) {
        const Rows found = where(job, [&](const BenchmarkRow& row) { return mode_of(row) == mode; });
        table.extend_row(found.empty() ? Cell() : time_cell(*found[0]));
      }
      table.extend_row(Cell(interval_of(lead), Tone::muted), copy_ratio_of(lead), floor_share_of(lead),
                       bandwidth_of(lead), footnotes.refer(job));
    }
  }
  return without_empty_columns(table);
}

// The page has every row, with all the data.
Section benchmarks_section(const Results& results) {
  const Table table = results.benchmarks.size() <= few_rows ? row_table(results) : job_table(results);
  const Shown shown{.on_page = false, .folded = true, .screen = if_narrow(results)};
  return {.blocks{Listing{table, shown}, Listing{stage_times_table(results), shown}}};
}

Section data_section(const Results& results) {
  return {"All data",
          "",
          {folded(row_table(results), page_only, "Every benchmark row"),
           folded(stage_table(results), page_only), folded(case_table(results), page_only),
           folded(exception_table(results), {.in_terminal = false, .folded = true}),
           folded(raw_statistics_table(results), page_only)}};
}

}  // namespace rainbench::reports
