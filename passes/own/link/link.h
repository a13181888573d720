#pragma once

#include "passes/own/program.h"

// From a step of a manifest to one that can run. Those that throw give an InputError that names the key.
namespace rainbench::own {

// Its shaders, fitted to be run, with nothing bound yet. Its entry gains what goes without saying.
Step load_step(const StepEntry& entry, const std::filesystem::path& folder, ShaderCache& shaders);

// Matches the step's entry, which has no blanks, to its shaders, and notes in the program how the images and
// buffers are used. Steps come in the order that they run.
void link_step(Program& program, Step& step);
void check_outputs(const Program& program);

// The parts of that.
void link_resources(Program& program, Step& step);
void link_mesh(Program& program, Step& step);
ImageRole& use_image(Program& program, const std::string& name);
BufferRole& use_buffer(Program& program, const std::string& name);

// Where the manifest names none.
gpu::Sampling usual_sampling(const Resource& resource);
std::string sampler_name(gpu::Sampling sampling);

}  // namespace rainbench::own
