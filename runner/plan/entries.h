#pragma once

#include "runner/plan/plan.h"

namespace rainbench {

// The user's shaders and passes, each of which something must judge.
std::vector<reports::Entry> given_entries(const reports::Context& context);

// A case or row, and with a row of a user's pass that one at least is timed.
void add_selected(std::vector<reports::Entry>& entries, const Task& task);

// All that the plan must show before it may pass, but for what --skips waives.
std::vector<reports::Entry> planned_entries(const Plan& plan);

}  // namespace rainbench
