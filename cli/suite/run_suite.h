#pragma once

#include <optional>

#include "cli/suite/plan.h"

namespace rainbench::cli {

// The whole of `run`, `conform` and `bench`, and of `fit`, whose search takes the place of the rows. It never
// opens a device.
Exit run_suite(const Arguments& arguments, Parts parts, const std::optional<FitPlan>& fit = {});

}  // namespace rainbench::cli
