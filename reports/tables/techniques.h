#pragma once

#include <vector>

#include "reports/results/selection.h"
#include "reports/tables/table.h"

// The rival ways to draw rain.
namespace rainbench::reports {

// The rows of each technique by rising count, all for one frame, variant and cache mode: the typical one
// among those that the most techniques share. Empty unless there are two to compare.
std::vector<Rows> rival_rows(const Results& results);

Table technique_table(const Results& results);

}  // namespace rainbench::reports
