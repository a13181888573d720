#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"
#include "reports/tables/table.h"

namespace rainbench::reports {

// The time, marked if the row is wrong, over budget or unstable.
Cell time_cell(const BenchmarkRow& row);

// "wrong", "over budget" or "unstable"; empty for a sound row.
Cell caution_of(const BenchmarkRow& row);

// "±0.21%": the wider side of the 95 % interval.
std::string interval_of(const BenchmarkRow& row);

// Why the row's stages do not add up to its time. Empty for a lone stage, whose time is the row's.
std::string stages_note(const BenchmarkRow& row);

// A line for each row, by name.
Table row_table(const Results& results);

// A line for each job, with its variants and cache modes side by side.
Table job_table(const Results& results);

// The typical row of each pass, in milliseconds and as a share of a frame.
Table cost_table(const Results& results);

// The headline row and its stages. Without a title if the run has no such row.
Table headline_table(const Results& results);

// Every row of every run, unmeasured ones too, in plain numbers for a spreadsheet.
Table data_table(const std::vector<Results>& runs);

}  // namespace rainbench::reports
