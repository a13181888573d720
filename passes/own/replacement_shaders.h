#pragma once

#include <filesystem>
#include <string>

#include "kernels/headless/headless.h"

namespace rainbench {

// Reads a folder's .spv files. Throws InputError that names a file with an unknown name, invalid SPIR-V,
// or an interface other than the embedded shader's.
gpu::ShaderOverrides load_replacement_shaders(const std::filesystem::path& folder);

// Names the set of shaders in use, in hex.
std::string shader_hash(const gpu::ShaderOverrides& overrides, const std::vector<gpu::OwnShader>& own = {});

}  // namespace rainbench
