#pragma once

#include "kernels/headless/logical_device.h"
#include "passes/own/program.h"

// Both throw gpu::Unsupported.
namespace rainbench::own {

// What a step is compiled for.
struct Circumstances {
  Format frame = Format::rgba16f;
  DepthBuffer depth;    // that a draw is tested against
  bool summed = false;  // every draw over an image adds to it, which does not depend on their order
};

// The device keeps the pipeline.
const gpu::Pipeline& compile_step(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                  const Circumstances& now);

void check_storable(const gpu::Device& device, ImageFormat format);

}  // namespace rainbench::own
