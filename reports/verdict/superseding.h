#pragma once

#include <vector>

#include "reports/results/results.h"

// When a later run answers for an earlier one. A failure stands until the same work passes.
namespace rainbench::reports {

// Of two runs with the same shaders. Leaves each name in one of them: in `earlier` if only that covers it, or
// it is a failure that `later` does not answer. False, with nothing changed, if they cannot be one run.
bool share_out(Results& later, Results& earlier);

// For each run, what is open in it and is shown by none of those that follow.
std::vector<std::vector<Entry>> unanswered(const Runs& runs);

}  // namespace rainbench::reports
