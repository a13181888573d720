#pragma once

#include "reports/results/results.h"
#include "reports/tables/table.h"

namespace rainbench::reports {

// Each row of the user's own passes, beside the same row of the pass that it implements.
Table own_pass_table(const Results& results);

}  // namespace rainbench::reports
