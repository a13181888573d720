#pragma once

#include "passes/own/program.h"

namespace rainbench::own {

// A program that implements no pass of ours reads back more outputs, all with all their rows: that of a
// second run, which began from zeros and not from poison, and then the same two of its reference, if it has
// one. Throws gpu::Unsupported.
std::unique_ptr<Prepared> prepare_program(gpu::Headless& gpu, const Program& program, const Job& job,
                                          std::size_t sets);

}  // namespace rainbench::own
