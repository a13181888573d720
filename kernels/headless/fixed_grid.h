#pragma once

#include <optional>

#include "kernels/gpu/shader.h"

namespace rainbench::gpu {

// Makes gl_NumWorkGroups a constant, so that a slice of a dispatch sees the whole. Nothing for a shader that
// uses it in any way but to load it or a component that a constant names.
std::optional<Spirv> with_fixed_grid(const Spirv& spirv, std::array<std::uint32_t, 3> groups);

}  // namespace rainbench::gpu
