#pragma once

#include "kernels/gpu/shader.h"
#include "reference/params/types.h"

namespace rainbench::gpu {

// Gives this format to each storage image that declares none, for a device that cannot write without one.
Spirv with_declared_format(const Spirv& spirv, Format format);

}  // namespace rainbench::gpu
