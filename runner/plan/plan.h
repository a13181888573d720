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
  [[nodiscard]] Tasks unskipped(Tasks tasks) const;
  [[nodiscard]] bool has_budget(const Task& row) const {
    return fit || tightest_budget(request.budgets, row.name);
  }
};

// Of a request after load_suite(). It refuses what it can before `identify` opens the device, which a list of
// a named suite never does. Throws InputError.
Plan make_plan(const Request& request, const std::function<reports::Context()>& identify);

// The user's shaders and passes, each of which something must judge.
std::vector<reports::Entry> given_entries(const reports::Context& context);

// A case or row, and with a row of a user's pass that one at least is timed.
void add_selected(std::vector<reports::Entry>& entries, const Task& task);

// All that the plan must show before it may pass, but for what --skips waives.
std::vector<reports::Entry> planned_entries(const Plan& plan);

}  // namespace rainbench
