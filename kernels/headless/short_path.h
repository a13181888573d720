#pragma once

#include "kernels/gpu/shader.h"

namespace rainbench::gpu {

// Whether Path::shortened gives another pipeline than Path::general. Takes valid SPIR-V.
bool has_short_path(const Spirv& spirv);

}  // namespace rainbench::gpu
