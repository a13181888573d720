#pragma once

#include <string_view>

#include "reports/results/results.h"

namespace rainbench::reports {

// As deqp-runner spells it: "Pass", "ExpectedFail".
std::string status_name(Status status);

// Throws InputError with the nearest name.
Status parse_status(std::string_view name);

// True for Fail, Crash, Timeout and UnexpectedPass.
bool fails(Status status);
// "has a time outside its own samples"; empty for a row that can be judged.
std::string time_defect(const BenchmarkRow& row);
inline bool has_valid_time(const BenchmarkRow& row) { return time_defect(row).empty(); }
// Whether or not the expectations excuse it.
bool has_wrong_output(const BenchmarkRow& row);

}  // namespace rainbench::reports
