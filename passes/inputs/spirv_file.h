#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "kernels/gpu/shader.h"

// All throw InputError with the cause. The caller adds the file's name.
namespace rainbench {

inline constexpr std::uint64_t max_shader_bytes = 64 << 20;

gpu::Spirv valid_spirv(const std::string& bytes);
void check_spirv(const gpu::Spirv& spirv);

// Reads SPIR-V, or compiles source (shader_source.h).
gpu::Spirv load_shader(const std::filesystem::path& file, const std::string& entry);
using ShaderLoader = std::function<decltype(load_shader)>;

}  // namespace rainbench
