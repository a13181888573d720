#pragma once

#include "reports/history/history.h"
#include "reports/render/table.h"
#include "reports/verdict/compare.h"

// What other programs read.
namespace rainbench::reports {

// Cases and benchmark rows as JUnit XML. It holds a failure whenever the run's verdict is one.
std::string junit_xml(const Results& results);

// In plain numbers for a spreadsheet, with the rows that were not measured.
std::string benchmarks_csv(const std::vector<Results>& runs);
Table data_table(const Results& run);
Table data_table(const Comparison& comparison);
Table data_table(const History& history);  // its steps and creeps

}  // namespace rainbench::reports
