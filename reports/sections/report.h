#pragma once

#include <vector>

#include "reports/render/report.h"
#include "reports/verdict/compare.h"

namespace rainbench::reports {

Report report_of(const Results& run);
Report report_of(const std::vector<Results>& runs);  // at least one, oldest first
Report report_of(const Comparison& comparison);

}  // namespace rainbench::reports
