#pragma once

#include <filesystem>
#include <string>

#include "passes/harness/pass.h"

// Starting points for --pass: one port of a screen pass as GLSL compute, HLSL compute and a fragment shader.
// Both do nothing for another pass.
namespace rainbench::cli {

void write_starters(const Pass& pass, const std::filesystem::path& kit);
std::string starters_readme(const Pass& pass, Format format);

}  // namespace rainbench::cli
