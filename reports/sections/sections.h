#pragma once

#include <vector>

#include "reports/history/history.h"
#include "reports/render/report.h"
#include "reports/results/groups.h"
#include "reports/results/status.h"
#include "reports/results/units.h"
#include "reports/sections/rows.h"
#include "reports/verdict/merge.h"

// Each section is one function, which report.cpp lists.
namespace rainbench::reports {

inline constexpr const char* stage_caution =
    "Stages are timed in another batch, whose timestamps add to their times.";

// Of one run.
Section failures_section(const Results& results);
Section answers_section(const Results& results);
Section explanations_section(const Results& results);
Section overview_section(const Results& results);
Section billboards_section(const Results& results);
Section exceptions_section(const Results& results);
Section sweeps_section(const Results& results);
Section own_passes_section(const Results& results);
Section cost_section(const Results& results);
Section pixels_section(const Results& results);
Section counts_section(const Results& results);
Section tuning_section(const Results& results);
Section techniques_section(const Results& results);
Section benchmarks_section(const Results& results);
Section wetness_section(const Results& results);
Section error_section(const Results& results);
Section shaders_section(const Results& results);
Section data_section(const Results& results);

// Of several, or of the latest of each device.
Section ranking_section(const Runs& latest);
Section fleet_section(const Runs& latest);
Section standing_section(const std::vector<Results>& runs);
Section devices_section(const Runs& latest);
Section compilers_section(const std::vector<Results>& runs);
Section changes_section(const History& history);
Section trend_section(const History& history);
Section runs_section(const History& history);

// A line for each row, by name; or for each job, with its variants and cache modes side by side.
Table row_table(const Results& results);
Table job_table(const Results& results);

Table raw_statistics_table(const Results& results);  // of compiled shaders, in the driver's own names
Axis count_axis(const Rows& rows);

// The curves that cases measured for this chart.
std::vector<Series> curves_of(const Results& results, std::string_view chart,
                              const std::function<bool(const Curve&)>& wanted);

}  // namespace rainbench::reports
