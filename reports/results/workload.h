#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"

// Whether two rows did the same work.
namespace rainbench::reports {

bool have_same_inputs(const BenchmarkRow& one, const BenchmarkRow& other);

// Of the parameters that both have.
std::vector<std::string> unequal_parameters(const BenchmarkRow& row, const BenchmarkRow& other);

// What differs in the work that two rows of one name did; empty if nothing does.
std::string workload_difference(const BenchmarkRow& base, const BenchmarkRow& next);

}  // namespace rainbench::reports
