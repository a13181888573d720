#pragma once

#include "passes/own/program.h"

namespace rainbench::own {

// Matches a step's `bind`, `values` and `target`, which have no blanks, to its shader, and notes in the
// program how the images are used. Steps come in the order that they run. Both throw InputError.
void link_step(Program& program, Step& step, const StepEntry& entry);
void check_outputs(const Program& program);

// Where the manifest names none.
gpu::Sampling usual_sampling(const Resource& resource);
std::string sampler_name(gpu::Sampling sampling);

}  // namespace rainbench::own
