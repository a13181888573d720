#pragma once

#include "passes/own/program.h"

namespace rainbench::own {

// A program without a reference reads back a second output: that of another run, on other poison.
// Throws gpu::Unsupported.
std::unique_ptr<Prepared> prepare_program(gpu::Headless& gpu, const Program& program, const Job& job,
                                          std::size_t sets);

}  // namespace rainbench::own
