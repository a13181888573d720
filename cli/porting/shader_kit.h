#pragma once

#include <filesystem>

#include "passes/harness/pass.h"

namespace rainbench::cli {

// Writes a pass's GLSL with all that it includes to source/, its SPIR-V to spirv/, and interface.json.
void write_shader_kit(const Pass& pass, const std::filesystem::path& folder);

}  // namespace rainbench::cli
