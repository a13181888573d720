#pragma once

#include <exception>

#include "runner/plan/plan.h"
#include "runner/worker/worker.h"

namespace rainbench {

// The whole of `run`, `conform`, `bench` and `fit`. It never opens a device itself.
Exit run_request(Request request);

struct Finished {
  reports::Results results;
  ExpectedStatuses failures;  // as expectations, these would let the same results pass
  std::exception_ptr error;   // that ended the run early
};

// Runs each task, runs surprises again, and journals the conclusions in the folder.
Finished carry_out(const Plan& plan, const std::filesystem::path& folder);

// A fit's search. It gives `keep` each outcome that is a result, and returns the row that it ends at, which
// was kept, with its fit and budget; none if no row could be measured.
std::optional<reports::BenchmarkRow> run_search(const FitPlan& plan, Worker& worker, const Report& keep);

// Gives random jobs to the kernels in turn, and counts them in `extent`. Each kernel ends as one case: at its
// first job that goes wrong, or when the time is up. If it throws, the kernels that have passed so far are
// reported first.
void run_soak(const Plan& plan, const Tasks& kernels, Worker& worker, reports::SoakExtent& extent,
              const Report& report);

}  // namespace rainbench
