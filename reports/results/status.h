#pragma once

#include <string_view>

#include "reports/results/results.h"

namespace rainbench::reports {

// As deqp-runner spells it: "Pass", "ExpectedFail".
std::string_view status_name(Status status);

// Throws InputError with the nearest name.
Status parse_status(std::string_view name);

// True for Fail, Crash, Timeout and UnexpectedPass.
bool fails(Status status);
// Whether or not the expectations excuse it.
bool has_wrong_output(const BenchmarkRow& row);

}  // namespace rainbench::reports
