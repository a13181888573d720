#pragma once

#include <functional>

#include "runner/plan/plan.h"
#include "runner/worker/worker.h"

namespace rainbench {

using SoakReport = std::function<void(const Outcome&, reports::SoakExtent so_far)>;

// Gives random jobs to the kernels in turn. Each kernel ends as one case: at its first job that goes wrong,
// or when the time is up. If it throws, the kernels that have passed so far are reported first.
void run_soak(const Plan& plan, const Tasks& kernels, const WorkerLaunch& launch, const SoakReport& report);

}  // namespace rainbench
