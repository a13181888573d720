#pragma once

#include <functional>

#include "conformance/soak/recipe.h"
#include "runner/plan/fit.h"

namespace rainbench {

// All that `run`, `conform`, `bench` or `fit` is going to do.
struct Plan {
  Request request;  // with its suite settled
  reports::Context context;
  Tasks cases;
  Tasks rows;
  Tasks rows_and_ceilings;  // empty for a fit, whose search chooses them
  Tasks pictures;
  std::optional<FitPlan> fit;
  std::optional<conformance::Recipe> soak_job;
  std::uint32_t jobs = 1;  // for cases and pictures

  [[nodiscard]] bool skips(const Task& task) const { return request.expectations.skipped(task.name); }
  [[nodiscard]] bool has_budget(const Task& row) const {
    return fit || tightest_budget(request.budgets, row.name);
  }
};

// Of a request after load_suite(). It refuses what it can before `identify` opens the device, which a list of
// a named suite never does. Throws InputError.
Plan make_plan(const Request& request, const std::function<reports::Context()>& identify);

}  // namespace rainbench
