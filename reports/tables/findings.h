#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"
#include "reports/tables/table.h"

// What went wrong in a run, and how near to wrong the rest came.
namespace rainbench::reports {

inline constexpr const char* error_picture_key =
    "The error picture goes from black through blue to green within the bound, then from yellow to red at 16 "
    "times "
    "the bound. Magenta is NaN, or a value that must be exact and is not.";

std::string describe(const WorstValue& worst);

// Its time, its budget and its message.
std::string describe(const BenchmarkRow& row);

// The cases that fail the run, and then the rows that do, each described as a case.
std::vector<CaseResult> failures_of(const Results& results);

// Cases and rows that fail the run, up to `most` of them.
Table failure_table(const Results& results, std::size_t most);

// Flakes, expected failures and skips, with the names that share a reason on one line.
Table exception_table(const Results& results);

struct PassConformance {
  std::string pass;
  std::size_t cases = 0;
  std::size_t passed = 0;
  std::size_t failed = 0;
  const CaseResult* worst = nullptr;  // the case whose error is the largest share of its bound
};

std::vector<PassConformance> conformance_by_pass(const Results& results);
Table conformance_table(const Results& results);

}  // namespace rainbench::reports
