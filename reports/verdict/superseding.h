#pragma once

#include <span>
#include <vector>

#include "reports/results/results.h"

// When a later run answers for an earlier one. A failure stands until the same work passes.
namespace rainbench::reports {

// Of two runs with the same shaders. Leaves each name in one of them: in `earlier` if only that covers it, or
// it is a failure that `later` does not answer. False, with nothing changed, if they cannot be one run.
bool share_out(Results& later, Results& earlier);

// What is open in `earlier`, and is shown by none of the runs that follow it.
std::vector<Entry> unanswered(const Results& earlier, std::span<const Results* const> following);

}  // namespace rainbench::reports
