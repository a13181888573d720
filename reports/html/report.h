#pragma once

#include <string>
#include <vector>

#include "reports/results/results.h"

namespace rainbench::reports {

// One page that needs no other file, no script and no network. There is at least one run; oldest first.
std::string html_report(const std::vector<Results>& runs);

}  // namespace rainbench::reports
