#pragma once

#include <string>

#include "reports/results/results.h"

namespace rainbench::reports {

struct Verdict {
  bool passed = false;
  std::string reason;  // "2 cases failed, 1 row over budget", or what passed
};

// "has a time outside its own samples"; empty for a row that can be judged.
std::string time_defect(const BenchmarkRow& row);
inline bool has_valid_time(const BenchmarkRow& row) { return time_defect(row).empty(); }

// Throws InputError, which starts with `what`, if two rows or two cases have one name.
void refuse_repeated_names(const Results& results, const std::string& what);

// Why a row fails its run: "wrong", "over budget"; empty if it does not.
std::string fault_of(const BenchmarkRow& row);

// Why the run says nothing about the user's shaders; empty if one of them ran, or there are none.
std::string idle_replacements(const std::map<std::string, bool>& replacements);

// A run that was interrupted, selected nothing or skipped everything never passes.
Verdict verdict_of(const Results& results);

// "PASS: ..." or "FAIL: ...".
std::string verdict_line(const Verdict& verdict);

}  // namespace rainbench::reports
