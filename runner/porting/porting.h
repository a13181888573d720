#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "passes/harness/pass.h"

// The parts of a porting kit, and the advice on a port that is wrong.
namespace rainbench {

// Writes a pass's GLSL with all that it includes to source/, its SPIR-V to spirv/, and interface.json.
void write_shader_kit(const Pass& pass, const std::filesystem::path& folder);

// The same for the GLSL of one of our shaders, and its path below source/.
void write_shader_source(const std::string& shader, const std::filesystem::path& folder);
std::string shader_source_path(const std::string& shader);

// Starting points for --pass: one port of a screen pass as GLSL compute, HLSL compute and a fragment shader.
// Both do nothing for another pass.
void write_starters(const Pass& pass, const std::filesystem::path& kit);
std::string starters_readme(const Pass& pass, Format format);

// Why `check` does not judge a chain whole, and what to do.
std::string stage_by_stage_advice(const Pass& chain);

// The usual porting mistake that best explains a wrong image, if one explains most of its error.
std::optional<std::string> porting_hint(const Pass& pass, const Job& job, const Image& expected,
                                        const Image& actual);

// What the tool that saved a wrong image may have done to it.
std::vector<std::string> capture_hints(const Image& expected, const Image& actual,
                                       const std::string& lossy_compression, bool judges_alpha);

}  // namespace rainbench
