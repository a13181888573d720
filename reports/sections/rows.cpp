#include "reports/sections/rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/verdict/verdict.h"

namespace rainbench::reports {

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

std::string per_megapixel(const BenchmarkRow& row) {
  return row.width > 0 ? format_time(row.time / pixels_of(row) * 1e6) : "";
}

std::string caution_suffix(const BenchmarkRow& row) {
  const std::string caution = caution_of(row).text;
  return caution.empty() ? "" : "; caution: " + caution;
}

std::string work_of(const BenchmarkRow& row) { return fmt::format("{}, {}", mode_of(row), job_of(row)); }

std::string share_of_frame(const BenchmarkRow& row, const Context& context) {
  return fmt::format("{} of a {} frame", format_percent(row.time / frame_time(context)), refresh_of(context));
}

std::string against_budget(const BenchmarkRow& row) {
  return fmt::format("at most {} against a budget of {}", format_time(row.time_at_most()),
                     format_time(row.budget->limit));
}

Axis unit_axis(const char* title, Scale scale, std::string (*format)(double), double base) {
  // "2 ms" for "2.00 ms": the ticks of an axis are round.
  const auto label = [format](double value) {
    const std::string figure = format(value);
    return fmt::format("{:g}{}", std::strtod(figure.c_str(), nullptr), figure.substr(figure.find(' ')));
  };
  return {title, scale, label, {}, base};
}

Axis time_axis(Scale scale) { return unit_axis("time", scale, format_time, 10); }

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
  Pictures pictures;
  for (Picture picture : results.pictures) {
    const auto row = std::ranges::find(rows, picture.title, &BenchmarkRow::name);
    if (row == rows.end()) continue;
    picture.title = fmt::format("{}: {}", sweep_of(**row), time_cell(**row).text);
    pictures.all.push_back(picture);
  }
  return pictures;
}

}  // namespace rainbench::reports
