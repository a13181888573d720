#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "passes/harness/verify.h"
#include "reports/results/results.h"

namespace rainbench::conformance {

// A verdict as a result with its status, message and worst value. For a failure it also writes the worst
// stage's expected.png, actual.png and error.png to a folder named after the case, below `out`/failures/;
// the result's paths are relative to `out`.
reports::CaseResult diagnose(const std::string& name, const std::vector<Expected>& expected,
                             const std::vector<Output>& actual, const OutputCheck& verdict,
                             const std::filesystem::path& out);

// One texel for each value's position: black where exact, through blue to green at the bound, then from
// yellow to red at 16 times the bound, and magenta for NaN or a missed exact value.
Image error_picture(const Expected& expected, const Output& actual);

}  // namespace rainbench::conformance
