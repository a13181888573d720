#pragma once

#include "passes/own/program.h"

// Both throw InputError that says what could go there.
namespace rainbench::own {

// Matches a step's `bind`, `values` and `target` to its shader, and notes in the program how the images are
// used. Steps come in the order that they run.
void link_step(Program& program, Step& step, const StepEntry& entry);
void check_outputs(const Program& program);

}  // namespace rainbench::own
