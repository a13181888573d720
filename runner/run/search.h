#pragma once

#include "runner/plan/fit.h"
#include "runner/worker/pool.h"

namespace rainbench {

// A fit's search. It gives `keep` each outcome that is a result, and returns the row that it ends at, which
// was kept, with its fit and budget; none if no row could be measured.
std::optional<reports::BenchmarkRow> run_search(const FitPlan& plan, const WorkerLaunch& launch,
                                                const Report& keep);

}  // namespace rainbench
