#pragma once

#include <string_view>

#include "reports/results/median.h"
#include "reports/results/results.h"

// Whether one row's time has changed between two runs.
namespace rainbench::reports {

enum class Change { same, faster, slower, unsure };

inline constexpr double default_threshold = 0.05;

// Separate processes on a GPU give medians that differ by up to this share, beyond their own intervals.
inline constexpr double process_noise = 0.005;

// Where drift cannot be seen, only a ratio beyond this is evidence.
inline constexpr double blind_ratio = 4;

std::string_view change_name(Change change);

// 0.05 for "5%". Throws InputError.
double parse_threshold(std::string_view text);

struct TimeChange {
  Change change = Change::unsure;
  Estimate ratio;  // new over base
};

// Both rows must have valid times.
TimeChange judge_time(const BenchmarkRow& base, const BenchmarkRow& next, double threshold, bool software);

}  // namespace rainbench::reports
