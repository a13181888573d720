#pragma once

#include "kernels/headless/logical_device.h"
#include "passes/own/program.h"

// Both throw gpu::Unsupported.
namespace rainbench::own {

// The step's pipeline for frames of this format, which the device keeps.
const gpu::Pipeline& compile_step(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                  Format frame);

void check_storable(const gpu::Device& device, ImageFormat format);

}  // namespace rainbench::own
