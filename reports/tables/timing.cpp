#include "reports/tables/timing.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "reports/results/groups.h"
#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/clock.h"
#include "reports/verdict/verdict.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

// Sampling ends at a time cap, so on a busy machine a row may be left this uncertain.
constexpr double widest_quiet_interval = 0.1;

// The longer side of the row's interval, as a share of its time.
double interval_share(const BenchmarkRow& row) {
  return std::max(row.time_high - row.time, row.time - row.time_low) / row.time;
}

double highest_clock_speed(const Results& results) {
  double highest = 0;
  for (const BenchmarkRow& row : results.benchmarks) highest = std::max(highest, row.clock_speed.value_or(0));
  return highest;
}

// Numbers each distinct note, since hundreds of rows may share one.
class Footnotes {
 public:
  explicit Footnotes(const Results& results) : highest_clock_speed_(highest_clock_speed(results)) {}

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
      has_unstable_ = has_unstable_ || row->unstable;
    }
    std::string marks;
    for (const std::size_t mark : numbers) marks += fmt::format("[{}]", mark);
    return {marks, Tone::muted};
  }

  void append_to(Table& table) const {
    if (has_unstable_)
      table.notes.emplace_back(
          "~ marks an unstable row: its time drifted while it was measured, as when another program uses the "
          "device or its clock moves.");
    for (std::size_t i = 0; i < notes_.size(); ++i)
      table.notes.push_back(fmt::format("[{}] {}", i + 1, notes_[i]));
  }

 private:
  std::size_t number(const std::string& note) {
    const auto [place, is_new] = numbers_.try_emplace(note, notes_.size() + 1);
    if (is_new) notes_.push_back(note);
    return place->second;
  }

  double highest_clock_speed_;
  std::vector<std::string> notes_;
  std::map<std::string, std::size_t> numbers_;
  bool has_unstable_ = false;
};

std::string copy_ratio_of(const BenchmarkRow& row) {
  return row.copy_ratio ? format_number(*row.copy_ratio) : "";
}

std::string floor_share_of(const BenchmarkRow& row) {
  if (!row.floor_share) return {};
  return fmt::format("{:.{}f}%", 100 * *row.floor_share, *row.floor_share < 0.0995 ? 1 : 0);
}

std::string bandwidth_of(const BenchmarkRow& row) {
  const auto bytes = static_cast<double>(row.bytes_read + row.bytes_written);
  return bytes > 0 ? fmt::format("{:.{}f}", bytes / row.time / 1e3, bytes / row.time < 1e4 ? 2 : 0) : "";
}

void add_figures(Table& table, std::initializer_list<const char*> titles) {
  for (const char* title : titles) table.columns.push_back({title, Align::right});
}

void explain_peak(Table& table, const Rows& rows) {
  if (std::ranges::none_of(rows, [](const BenchmarkRow* row) { return row->floor_share.has_value(); }))
    return;
  table.notes.emplace_back(
      "of peak: the rate at which its bytes move, as a share of this device's measured peak. "
      "Compression or a cache can take it over 100%.");
}

}  // namespace

Cell time_cell(const BenchmarkRow& row) {
  const std::string time = (row.unstable ? "~" : "") + format_time(row.time);
  if (row.status == Status::fail) return {"WRONG " + time, Tone::bad};
  if (has_wrong_output(row)) return {"wrong " + time, Tone::warning};
  if (row.budget && !row.budget->met) return {"OVER " + time, Tone::bad};
  if (row.empty_sky) return {time + " (empty sky)", Tone::warning};
  return {time, row.unstable ? Tone::warning : Tone::plain};
}

Cell caution_of(const BenchmarkRow& row) {
  const std::string fault =
      has_wrong_output(row) && !fails(row.status) ? "wrong, as expected" : fault_of(row);
  if (!fault.empty()) return {fault, Tone::bad};
  if (row.empty_sky) return {"empty sky", Tone::warning};
  return {row.unstable ? "unstable" : "", Tone::warning};
}

std::string interval_of(const BenchmarkRow& row) {
  const double percent = 100 * interval_share(row);
  return fmt::format("±{:.{}f}%", percent, percent < 1 ? 2 : 1);
}

std::string stages_note(const BenchmarkRow& row) {
  return row.stages.size() > 1 ? "Stages are timed in another batch, whose timestamps add to their times."
                               : "";
}

Table row_table(const Results& results) {
  Table table{"Benchmarks", {{"name"}}};
  add_figures(table, {"time", "95%", "× copy", "of peak", "GB/s", "host", "memory", "budget", "notes"});
  const Rows rows = timed_rows(results);
  Footnotes footnotes(results);
  for (const BenchmarkRow* row : rows) {
    table.rows.push_back({row->name,
                          time_cell(*row),
                          {interval_of(*row), Tone::muted},
                          copy_ratio_of(*row),
                          floor_share_of(*row),
                          bandwidth_of(*row),
                          format_time(row->host_time),
                          format_bytes(static_cast<double>(row->memory_bytes)),
                          row->budget ? format_time(row->budget->limit) : "",
                          footnotes.refer({row})});
  }
  explain_peak(table, rows);
  footnotes.append_to(table);
  return without_empty_columns(table);
}

Table job_table(const Results& results) {
  const Rows rows = timed_rows(results);
  std::set<std::string> modes;
  for (const BenchmarkRow* row : rows) modes.insert(mode_of(*row));
  Table table{"Benchmarks",
              {{"pass"}, {"size", Align::right}, {"format"}, {"count", Align::right}, {"sweep"}}};
  for (const std::string& mode : modes) table.columns.push_back({mode, Align::right});
  add_figures(table, {"95%", "× copy", "of peak", "GB/s", "notes"});

  Footnotes footnotes(results);
  for (const Rows& pass : group_by(rows, pass_title)) {
    std::vector<Rows> jobs = group_by(pass, job_of);
    std::ranges::stable_sort(jobs, {}, [](const Rows& job) {
      return std::tuple(job[0]->format, pixels_of(*job[0]), job[0]->width, job[0]->count);
    });
    for (const Rows& job : jobs) {
      const BenchmarkRow& lead = *typical_row(job);
      std::vector<Cell>& line = table.rows.emplace_back();
      line = {pass_title(lead), size_of(lead), lead.format, lead.count > 0 ? format_count(lead.count) : "",
              sweep_of(lead)};
      for (const std::string& mode : modes) {
        const Rows found = where(job, [&](const BenchmarkRow& row) { return mode_of(row) == mode; });
        line.push_back(found.empty() ? Cell() : time_cell(*found[0]));
      }
      line.insert(line.end(), {{interval_of(lead), Tone::muted},
                               copy_ratio_of(lead),
                               floor_share_of(lead),
                               bandwidth_of(lead),
                               footnotes.refer(job)});
    }
  }
  table.notes = {"From 95% on, a line describes its tuned, cold row, or else the nearest to that."};
  explain_peak(table, rows);
  footnotes.append_to(table);
  return without_empty_columns(table);
}

Table cost_table(const Results& results) {
  Table table{"Cost of each pass", {{"pass"}}};
  const std::string share = "of " + refresh_of(results.context);
  add_figures(table, {"ms", share.c_str(), "95%", "× copy", "of peak", "plain / tuned"});
  table.columns.insert(table.columns.end(), {{"row"}, {"caution"}});
  for (const BenchmarkRow* row : where(typical_rows(results), is_cost)) {
    const BenchmarkRow* plain = row->variant == "tuned" ? in_variant(results, *row, "plain") : nullptr;
    table.rows.push_back(
        {pass_title(*row),
         format_number(row->time / 1e3),
         is_one_frames_work(*row) ? format_percent(row->time / frame_time(results.context)) : "",
         {interval_of(*row), Tone::muted},
         copy_ratio_of(*row),
         floor_share_of(*row),
         plain != nullptr ? format_number(plain->time / row->time) : "",
         {fmt::format("{}, {}", mode_of(*row), job_of(*row)), Tone::muted},
         caution_of(*row)});
  }
  return without_empty_columns(table);
}

Table headline_table(const Results& results) {
  const BenchmarkRow* row = headline_row(results);
  if (row == nullptr) return {};
  const std::string caution = caution_of(*row).text;
  Table table{
      fmt::format("All the rain costs {} {} {}, {} of a {} frame ({}){}", format_time(row->time),
                  interval_of(*row), row->timeline ? "at its peak" : "a frame",
                  format_percent(row->time / frame_time(results.context)), refresh_of(results.context),
                  job_of(*row), caution.empty() ? "" : "; caution: " + caution),
      {{"stage"}, {"time", Align::right}}};
  for (const Stage& stage : row->stages) table.rows.push_back({stage.name, format_time(stage.time)});
  if (const std::string note = stages_note(*row); !note.empty()) table.notes.push_back(note);
  return table;
}

Table data_table(const std::vector<Results>& runs) {
  Table table;
  for (const std::string& title :
       split("device,device_type,driver,commit,shaders,date,name,status,message,pass,variant,width,height,"
             "format,count,cache,label,time_us,time_low_us,time_high_us,host_time_us,samples,unstable,clock,"
             "copy_ratio,floor_share,budget_us,budget_met,bytes,items,memory_bytes,uploaded_bytes,"
             "error_share,notes,placements,clock_speed,method,sweep,run_label,refresh_hz,input,config",
             ',')) {
    table.columns.push_back({title});
  }
  const auto text = [](const auto& value) { return Cell(fmt::format("{}", value)); };
  const auto maybe = [&](const std::optional<double>& value) { return value ? text(*value) : Cell(); };
  for (const Results& run : runs) {
    const Context& context = run.context;
    const auto start = [&](const std::string& name, Status status, const std::string& message) -> auto& {
      return table.rows.emplace_back() = {context.device.name,
                                          context.device.type,
                                          driver_label(context.device),
                                          context.commit,
                                          shaders_label(context),
                                          context.date,
                                          name,
                                          text(status_name(status)),
                                          message};
    };
    for (const BenchmarkRow& row : run.benchmarks) {
      std::vector<Cell>& line = start(row.name, row.status, row.message);
      line.insert(line.end(), {row.pass,
                               row.variant,
                               text(row.width),
                               text(row.height),
                               row.format,
                               text(row.count),
                               row.cache,
                               row.label,
                               text(row.time),
                               text(row.time_low),
                               text(row.time_high),
                               text(row.host_time),
                               text(row.samples.size()),
                               text(row.unstable),
                               row.clock,
                               maybe(row.copy_ratio),
                               maybe(row.floor_share),
                               row.budget ? text(row.budget->limit) : Cell(),
                               row.budget ? text(row.budget->met) : Cell(),
                               text(row.bytes_read + row.bytes_written),
                               text(row.items),
                               text(row.memory_bytes),
                               text(row.uploaded_bytes),
                               text(row.error_share),
                               join(row.notes, "; "),
                               text(row.placements),
                               maybe(row.clock_speed),
                               text(row.method),
                               sweep_of(row),
                               context.label,
                               text(context.refresh.value_or(usual_refresh)),
                               context.input,
                               context.config});
    }
    for (const UnmeasuredRow& row : run.unmeasured) start(row.name, row.status, row.reason);
  }
  return table;
}

}  // namespace rainbench::reports
