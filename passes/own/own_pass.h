#pragma once

#include <filesystem>

#include "kernels/headless/logical_device.h"
#include "passes/harness/pass.h"
#include "passes/inputs/spirv_file.h"

namespace rainbench {

// The pass that a manifest describes. Throws InputError.
Pass load_own_pass(const std::filesystem::path& manifest, const Bar& bar,
                   const ShaderLoader& load = load_shader);

// Of the SPIR-V of its steps.
std::string shader_digest(const Pass& pass);

// Of the user's passes among all_passes(): the shaders that the device must be opened for.
std::vector<gpu::OwnShader> own_shaders();

// Compiles one of those for half-float frames, and runs nothing. Throws gpu::Unsupported.
const gpu::Pipeline& compile_own_shader(gpu::LogicalDevice& logical, const std::string& name);

}  // namespace rainbench
