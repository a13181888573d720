#pragma once

#include <filesystem>
#include <string>

namespace rainbench {

// Has glslc compile GLSL or HLSL, and gives the bytes of the SPIR-V. `entry` matters only for HLSL, and may
// be empty. Throws InputError with the cause. The caller adds the file's name.
std::string compile_source(const std::filesystem::path& file, const std::string& entry);

}  // namespace rainbench
