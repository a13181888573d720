#pragma once

#include <vector>

#include "reports/html/chart.h"
#include "reports/html/markup.h"
#include "reports/html/pictures.h"
#include "reports/results/selection.h"
#include "reports/results/status.h"
#include "reports/verdict/merge.h"

namespace rainbench::reports {

// speed.cpp
Section cost_section(const Results& results);
Section pixels_section(const Results& results);
Section counts_section(const Results& results);
Section tuning_section(const Results& results);
Section techniques_section(const Results& results);

Axis time_axis(Scale scale);

// budget.cpp
std::string answer_cards(const Results& results, Gallery& gallery);
Section sweeps_section(const Results& results, Gallery& gallery);

// correctness.cpp
Section failures_section(const Results& results, Gallery& gallery);
Section wetness_section(const Results& results);
Section error_section(const Results& results);
std::string in_view_chart(const Results& results, const std::vector<Rows>& techniques);

// fleet.cpp
std::string fleet_card(const std::vector<const Results*>& latest);
Section devices_section(const std::vector<const Results*>& latest);
Section compilers_section(const std::vector<Results>& runs);
Section trend_section(const std::vector<History>& histories);

}  // namespace rainbench::reports
