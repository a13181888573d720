#pragma once

#include "passes/own/source/sources.h"

// Makes GLSL that was written for OpenGL, WebGL or Shadertoy into Vulkan's.
namespace rainbench::own {

// Our own names in a shader start with this.
inline constexpr std::string_view added_prefix = "rainbench_";

struct Adaptation {
  std::string before;  // the source; empty if it needs none
  std::string after;
  std::map<std::string, std::vector<double>> initial;  // of the uniforms that are declared with a value
};

// Edits the sources so that loose uniforms stand in blocks.
Adaptation adapt_to_vulkan(Sources& sources, Language language, Stage stage);

}  // namespace rainbench::own
