#pragma once

#include <string>
#include <vector>

#include "reports/render/table.h"
#include "reports/results/results.h"

// What went wrong in a run.
namespace rainbench::reports {

inline constexpr const char* error_picture_key =
    "The error picture goes from black through blue to green within the bound, then from yellow to red at 16 "
    "times the bound. Magenta is NaN, or a value that must be exact and is not.";

std::string describe(const WorstValue& worst);

// Its time, its budget and its message.
std::string describe(const BenchmarkRow& row);

// The cases that fail the run, and then the rows that do, each described as a case.
std::vector<CaseResult> failures_of(const Results& results);

Table failure_table(const std::vector<CaseResult>& failures, std::size_t most = 30);

// Flakes, expected failures and skips, with the names that share a reason on one line.
Table exception_table(const Results& results);

}  // namespace rainbench::reports
