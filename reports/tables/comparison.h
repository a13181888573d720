#pragma once

#include "reports/tables/table.h"
#include "reports/verdict/compare.h"

namespace rainbench::reports {

std::string console_summary(const Comparison& comparison);
std::string markdown_summary(const Comparison& comparison);
Table data_table(const Comparison& comparison);

}  // namespace rainbench::reports
