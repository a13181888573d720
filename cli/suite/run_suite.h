#pragma once

#include "cli/suite/plan.h"

namespace rainbench::cli {

// The whole of `run`, `conform` and `bench`. It never opens a device.
Exit run_suite(const Arguments& arguments, Parts parts);

}  // namespace rainbench::cli
