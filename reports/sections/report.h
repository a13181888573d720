#pragma once

#include <vector>

#include "reports/history/history.h"
#include "reports/render/report.h"
#include "reports/verdict/compare.h"

namespace rainbench::reports {

Report report_of(const Results& run);
// At least one run, oldest first. The history is of the same runs, before any were joined.
Report report_of(const std::vector<Results>& runs, const History& history);
Report report_of(const History& history);
Report report_of(const Comparison& comparison);

}  // namespace rainbench::reports
