#pragma once

#include "passes/own/program.h"

namespace rainbench::own {

// What is expected of a pass that implements none of ours, from the outputs that prepare.h describes. Its
// first run must be finite and equal its second, as far as the order of its draws allows. It must then meet
// its bar against its reference, if it has one.
std::vector<Expected> expect_of_runs(const Program& program, const Job& job, const Bar& bar,
                                     const ReferenceRequest& request);

}  // namespace rainbench::own
