#pragma once

#include "kernels/headless/logical_device.h"
#include "passes/own/program.h"

namespace rainbench::own {

// The step's pipeline for frames of this format, which the device keeps. Throws gpu::Unsupported.
const gpu::Pipeline& compile_step(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                  Format frame);

// A program without a reference reads back a second output: that of another run, on other poison.
// Throws gpu::Unsupported.
std::unique_ptr<Prepared> prepare_program(gpu::Headless& gpu, const Program& program, const Job& job,
                                          std::size_t sets);

}  // namespace rainbench::own
