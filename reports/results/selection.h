#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/results/results.h"

// Picks the rows that tables and charts show, by their fields alone.
namespace rainbench::reports {

using Rows = std::vector<const BenchmarkRow*>;

inline constexpr double usual_refresh = 60;

inline double frame_time(const Context& context) { return 1e6 / context.refresh.value_or(usual_refresh); }
std::string refresh_of(const Context& context);  // "60 Hz"

Rows timed_rows(const Results& results);

Rows where(Rows rows, const auto& holds) {
  std::erase_if(rows, [&](const BenchmarkRow* row) { return !std::invoke(holds, *row); });
  return rows;
}

// A pass, or the copy that passes are measured in.
inline bool is_cost(const BenchmarkRow& row) { return row.role != Role::ceiling; }
inline bool measures_peak(const BenchmarkRow& row) { return !is_cost(row) || row.role == Role::unit; }

// Not so where each player takes many steps.
inline bool is_one_frames_work(const BenchmarkRow& row) { return row.width > 0 || row.items == row.count; }
inline double pixels_of(const BenchmarkRow& row) { return static_cast<double>(row.width) * row.height; }

std::string pass_title(const BenchmarkRow& row);  // "lens", "lens (dry)"
std::string size_of(const BenchmarkRow& row);     // "3840x2160", or empty without a frame
std::string job_of(const BenchmarkRow& row);      // "3840x2160, rgba16f, count 2^20", and its sweep
std::string sweep_of(const BenchmarkRow& row);    // "edge=0.01, wetness=0.5"
std::string mode_of(const BenchmarkRow& row);     // "tuned cold"
std::string setting_of(const BenchmarkRow& row);  // "3840x2160, rgba16f, tuned cold"

// The rows of the group that scores highest, and among equals of the one with the most typical row.
// Empty if none scores `least`.
Rows best_group(const std::vector<Rows>& groups, const std::function<std::size_t(const Rows&)>& score,
                std::size_t least);

// The row to budget with: the end of a fit; else tuned, cold, rgba16f, and the nearest to 4K and to 2^20
// items; of a sweep, the costliest. Null if there is none.
const BenchmarkRow* typical_row(const Rows& rows);

// The typical row of each pass and label.
Rows typical_rows(const Results& results);

// The cost of all the rain together: the typical cold, tuned row of `frame`, or null.
const BenchmarkRow* headline_row(const Results& results);

// The same frame as `headline` with its splash idle, or null.
const BenchmarkRow* usual_row(const Results& results, const BenchmarkRow& headline);

// Whether each row was asked for: there are few rows or passes, or a sweep.
inline constexpr std::size_t few_rows = 30;
bool is_narrow(const Results& results);

// The row that differs from `row` only in having this variant, or null.
const BenchmarkRow* in_variant(const Results& results, const BenchmarkRow& row, const std::string& variant);

}  // namespace rainbench::reports
