#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/gpu/shader.h"
#include "passes/own/spirv/scalar.h"
#include "passes/own/spirv/uses.h"

// What one entry point of a user's shader asks of the host.
namespace rainbench::own {

using gpu::Slot;
using Kind = gpu::BindingKind;

// An image, a sampler or a storage buffer.
struct Resource : gpu::ShaderBinding, Use {
  Slot declared;  // `slot` differs where another has that too
  Id id = 0;
  Id type = 0;
  bool used = false;
  bool arrayed = false;
  // Of a buffer.
  std::string block_name;
  std::uint64_t fixed_bytes = 0;  // before an array that has no length
  std::uint32_t stride = 0;       // of that array
};

// A scalar, vector or matrix, or an array of them.
struct Member {
  std::string name;  // "light.colour" within a struct; empty if it was stripped
  std::string key;   // "push+16", "0.1+16"
  Scalar scalar;
  std::vector<std::uint32_t> offsets;  // of each number, a matrix's column by column
  bool used = false;
};

struct Block {
  std::optional<Slot> slot;  // none for push constants
  std::uint32_t bytes = 0;
  std::vector<Member> members;
  bool used = false;
  Id id = 0;
};

// An input or an output that has a location. Each column, element or member is one.
struct Varying {
  std::string name;
  std::uint32_t location = 0;
  Scalar scalar;
  std::uint32_t components = 1;
  Id id = 0;
};

// The bindings, push constants and footprint of its base are left for the linker.
struct Interface : gpu::ShaderInterface {
  std::vector<Resource> resources;
  std::vector<Block> blocks;
  spv::ExecutionModel stage = spv::ExecutionModelGLCompute;
  bool has_atomics = false;
  // Of the two shaders of a mesh: the inputs that are used, and the vertex shader's outputs.
  std::vector<Varying> inputs;
  std::vector<Varying> outputs;
  std::vector<std::string> idle_keys;  // the names and locations of its other inputs
  bool sets_point_size = false;
  bool reads_first_index = false;  // of its draw
  // The variables of a fragment shader. Only the colour is sure to be there.
  Id colour = 0;
  Id coordinates = 0;
  std::uint32_t coordinate_count = 2;
  std::vector<Id> idle;  // the inputs and outputs that it does not use
};

// What a shader is to its step.
enum class Part { whole, vertex, after_vertex };

// Takes valid SPIR-V. `entry` may be empty if there is only one. Its variables get no slot that those of
// `beside` have. Throws InputError that lists all that cannot be bound.
Interface interface_of(const gpu::Spirv& spirv, const std::string& entry, Part part = Part::whole,
                       const Interface& beside = {});
bool has_only_vertex_shaders(const gpu::Spirv& spirv);

// Moves the variables to the slots that the interface gives them, and leaves out the inputs and outputs that
// are idle.
void apply_slots(Module& module, const Interface& interface);

}  // namespace rainbench::own
