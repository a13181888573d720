#pragma once

#include "kernels/gpu/shader.h"

namespace rainbench::gpu {

// Makes gl_NumWorkGroups a constant, so that a slice of a dispatch sees the whole. Throws Unsupported for a
// shader that uses it in any way but to load it or a component that a constant names.
Spirv with_fixed_grid(std::string_view name, const Spirv& spirv, std::array<std::uint32_t, 3> groups);

}  // namespace rainbench::gpu
