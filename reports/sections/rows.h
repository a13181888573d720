#pragma once

#include <string>

#include "reports/render/report.h"
#include "reports/results/selection.h"
#include "reports/results/units.h"

// How every section words and draws a benchmark row.
namespace rainbench::reports {

// The time, marked if the row is wrong, over budget or unstable.
Cell time_cell(const BenchmarkRow& row);

// "wrong", "over budget" or "unstable"; empty for a sound row.
Cell caution_of(const BenchmarkRow& row);

// The wider side of the 95 % interval, as a share of the time, and in words: "±0.21%".
double interval_share(const BenchmarkRow& row);
std::string interval_of(const BenchmarkRow& row);

// These are empty where the row has no such figure.
std::string copy_ratio_of(const BenchmarkRow& row);
std::string floor_share_of(const BenchmarkRow& row);
std::string frame_share_of(const BenchmarkRow& row, const Context& context);  // "1.50%"
std::string caution_suffix(const BenchmarkRow& row);                          // "; caution: wrong"
Cell per_megapixel(const BenchmarkRow& row);
Cell budget_cell(const BenchmarkRow& row);

// For all that is said of one row: the unit of its budget, or else its own.
TimeUnit time_unit_of(const BenchmarkRow& row);

std::string work_of(const BenchmarkRow& row);  // "tuned cold, 3840x2160, rgba16f"
std::string share_of_frame(const BenchmarkRow& row, const Context& context);  // "1.50% of a 60 Hz frame"

// "at most 2.10 ms against a budget of 2.00 ms", with the time that the budget is judged by. Needs a budget.
std::string against_budget(const BenchmarkRow& row);

Axis bytes_axis();
Axis time_axis(Scale scale);

// Where a table stands that only a narrow selection has on its first screen.
inline Screen if_narrow(const Results& results) { return is_narrow(results) ? Screen::both : Screen::full; }

// Its tip gives the time and the interval after `label`.
Point point_of(const BenchmarkRow& row, double x, const std::string& label);

void add_budget_line(Chart& chart, const BenchmarkRow& row);

// Of swept rows, each under its values and its time.
Pictures pictures_of(const Rows& rows, const Results& results);

}  // namespace rainbench::reports
