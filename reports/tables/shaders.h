#pragma once

#include <vector>

#include "reports/results/results.h"
#include "reports/tables/table.h"

// What compilers made of the shaders.
namespace rainbench::reports {

// A line for each shader, and a column for each figure.
Table shader_table(const Results& results);

// The same with the driver's own names, and all that it says.
Table raw_statistics_table(const Results& results);

// A table for each figure, with a column for each run that has shaders.
std::vector<Table> shaders_side_by_side(const std::vector<Results>& runs);

}  // namespace rainbench::reports
