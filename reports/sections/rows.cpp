#include "reports/sections/rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/verdict.h"

namespace rainbench::reports {

Cell time_cell(const BenchmarkRow& row) {
  const auto marked = [&](const char* before, Tone tone, const char* after = "") {
    Cell cell(fmt::format("{}{}{}{}", before, row.unstable ? "~" : "", format_time(row.time), after), tone);
    cell.time = row.time;
    return cell;
  };
  if (row.status == Status::fail) return marked("WRONG ", Tone::bad);
  if (has_wrong_output(row)) return marked("wrong ", Tone::warning);
  if (row.budget && !row.budget->met) return marked("OVER ", Tone::bad);
  if (row.empty_sky) return marked("", Tone::warning, " (empty sky)");
  return marked("", row.unstable ? Tone::warning : Tone::plain);
}

Cell budget_cell(const BenchmarkRow& row) { return row.budget ? time_cell(row.budget->limit) : Cell(); }

Cell caution_of(const BenchmarkRow& row) {
  const std::string fault =
      has_wrong_output(row) && !fails(row.status) ? "wrong, as expected" : fault_of(row);
  if (!fault.empty()) return {fault, Tone::bad};
  if (row.empty_sky) return {"empty sky", Tone::warning};
  return {row.unstable ? "unstable" : "", Tone::warning};
}

double interval_share(const BenchmarkRow& row) {
  return std::max(row.time_high - row.time, row.time - row.time_low) / row.time;
}

std::string interval_of(const BenchmarkRow& row) {
  const double percent = 100 * interval_share(row);
  return fmt::format("±{:.{}f}%", percent, percent < 1 ? 2 : 1);
}

std::string copy_ratio_of(const BenchmarkRow& row) {
  return row.copy_ratio ? format_number(*row.copy_ratio) : "";
}

std::string floor_share_of(const BenchmarkRow& row) {
  if (!row.floor_share) return {};
  return fmt::format("{:.{}f}%", 100 * *row.floor_share, *row.floor_share < 0.0995 ? 1 : 0);
}

std::string frame_share_of(const BenchmarkRow& row, const Context& context) {
  return is_one_frames_work(row) ? format_percent(row.time / frame_time(context)) : "";
}

Cell per_megapixel(const BenchmarkRow& row) {
  return row.width > 0 ? time_cell(row.time / pixels_of(row) * 1e6) : Cell();
}

std::string caution_suffix(const BenchmarkRow& row) {
  const std::string caution = caution_of(row).text;
  return caution.empty() ? "" : "; caution: " + caution;
}

std::string work_of(const BenchmarkRow& row) { return fmt::format("{}, {}", mode_of(row), job_of(row)); }

std::string share_of_frame(const BenchmarkRow& row, const Context& context) {
  return fmt::format("{} of a {} frame", format_percent(row.time / frame_time(context)), refresh_of(context));
}

TimeUnit time_unit_of(const BenchmarkRow& row) { return {row.budget ? row.budget->limit : row.time}; }

std::string against_budget(const BenchmarkRow& row) {
  const TimeUnit unit = time_unit_of(row);
  return fmt::format("at most {} against a budget of {}", unit(row.time_at_most()), unit(row.budget->limit));
}

Axis bytes_axis() {
  // "2 MiB" for "2.00 MiB": the ticks of an axis are round.
  const auto label = [](double value) {
    const std::string figure = format_bytes(value);
    return fmt::format("{:g}{}", std::strtod(figure.c_str(), nullptr), figure.substr(figure.find(' ')));
  };
  return {"bytes", Scale::logarithmic, label, {}, 2};
}

Axis time_axis(Scale scale) {
  return {.title = "time", .scale = scale, .format = format_time, .of_times = true};
}

Point point_of(const BenchmarkRow& row, double x, const std::string& label) {
  return {x, row.time, fmt::format("{}: {} {}", label, time_cell(row).text, interval_of(row)),
          has_wrong_output(row)};
}

void add_budget_line(Chart& chart, const BenchmarkRow& row) {
  if (!row.budget) return;
  const std::string label = "budget " + format_time(row.budget->limit);
  chart.series.push_back({label, guide_colour, Stroke::level, {{0, row.budget->limit, label}}});
}

Pictures pictures_of(const Rows& rows, const Results& results) {
  TimeUnit unit;
  for (const BenchmarkRow* row : rows) unit.fit(row->time);
  Pictures pictures;
  for (Picture picture : results.pictures) {
    const auto row = std::ranges::find(rows, picture.title, &BenchmarkRow::name);
    if (row == rows.end()) continue;
    picture.title = fmt::format("{}: {}", sweep_of(**row), time_cell(**row).text_in(unit));
    pictures.all.push_back(picture);
  }
  return pictures;
}

}  // namespace rainbench::reports
