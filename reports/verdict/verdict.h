#pragma once

#include <string>

#include "reports/results/results.h"

namespace rainbench::reports {

struct Verdict {
  bool passed = false;
  std::string reason;  // "2 cases failed, 1 row over budget", or what passed
};

// False for a row without samples, or with a time that is NaN, infinite, zero or negative.
bool has_valid_time(const BenchmarkRow& row);

// Why a row fails its run: "wrong", "over budget"; empty if it does not.
std::string fault_of(const BenchmarkRow& row);

// A run that was interrupted, selected nothing or skipped everything never passes.
Verdict verdict_of(const Results& results);

// "PASS: ..." or "FAIL: ...".
std::string verdict_line(const Verdict& verdict);

}  // namespace rainbench::reports
