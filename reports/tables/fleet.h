#pragma once

#include <string>
#include <vector>

#include "reports/results/selection.h"
#include "reports/tables/table.h"
#include "reports/verdict/merge.h"
#include "reports/verdict/verdict.h"

// Several runs together: devices side by side, and commits as a trend.
namespace rainbench::reports {

Table runs_table(const std::vector<Results>& runs);

// Each of standing_failures().
Table standing_table(const std::vector<Results>& runs);

// The run's title, with its driver where that alone tells it from another's.
std::string device_title(const Results& run, const std::vector<const Results*>& among);

// One row as each of several runs measured it.
struct RowAcrossRuns {
  const BenchmarkRow* lead = nullptr;  // from the last run that has it
  Rows rows;                           // one for each run: null where it is absent or did other work
};

std::vector<RowAcrossRuns> rows_across(const std::vector<const Results*>& runs);

// For each pass, the typical row among those that the most runs share.
std::vector<RowAcrossRuns> typical_across(const std::vector<const Results*>& runs);

// A line for each device, at its own size and refresh rate, against its own budget. The title counts them.
Table fleet_table(const std::vector<const Results*>& latest);

// As typical_across, but a run that lacks the row gives its own typical one, at whatever size it has.
std::vector<RowAcrossRuns> passes_across(const std::vector<const Results*>& latest);

// Those, with the figures that can be compared across sizes.
Table passes_table(const std::vector<const Results*>& latest);

// The rows that at least two runs have, or that they ran with different work.
std::vector<RowAcrossRuns> shared_rows(std::vector<RowAcrossRuns> rows,
                                       const std::vector<const Results*>& runs);

// The latest run of each device, a column each.
Table devices_table(const std::vector<const Results*>& latest, const std::vector<RowAcrossRuns>& rows);

// A line for each run of one device, and a column for each pass. Empty if no pass was timed.
Table trend_table(const History& history);

// The runs, devices and trends. For one run, its own summary.
std::string console_summary(const std::vector<Results>& runs);

// The runs, devices and trends, and then each device's latest run. For one run, its own summary.
std::string markdown_summary(const std::vector<Results>& runs);

}  // namespace rainbench::reports
