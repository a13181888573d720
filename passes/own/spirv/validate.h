#pragma once

#include <string>

#include "kernels/gpu/shader.h"

// Both throw InputError with the cause. The caller adds the file's name.
namespace rainbench::own {

inline constexpr std::uint64_t max_shader_bytes = 64 << 20;

// The module in these bytes, without what only describes its source.
gpu::Spirv valid_spirv(const std::string& bytes);
// Takes blocks of any layout: whether a device does is asked when it is opened.
void check_spirv(const gpu::Spirv& spirv);

}  // namespace rainbench::own
