#pragma once

#include <filesystem>

#include "kernels/headless/logical_device.h"
#include "passes/harness/pass.h"
#include "passes/own/source/load.h"

namespace rainbench {

// The pass that a manifest or a shader alone describes. What was bound for a shader goes to `tell`. Throws
// InputError.
Pass load_own_pass(const std::filesystem::path& file, Bar bar, own::ShaderCache& shaders,
                   const std::function<void(const std::string&)>& tell);

// Of the SPIR-V of its steps.
std::string shader_digest(const Pass& pass);
// Of the manifest that it is held to, with its files; empty if it has none.
std::string reference_digest(const Pass& pass);

// Of the user's passes among all_passes(): the shaders that the device must be opened for.
std::vector<gpu::OwnShader> own_shaders();

// Compiles one of those for half-float frames, and runs nothing. Throws gpu::Unsupported.
const gpu::Pipeline& compile_own_shader(gpu::LogicalDevice& logical, const std::string& name);

}  // namespace rainbench
