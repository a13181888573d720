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

// An image or a sampler.
struct Resource : gpu::ShaderBinding, Use {
  Slot declared;  // `slot` differs where another has that too
  Id id = 0;
  Id type = 0;
  bool used = false;
  bool arrayed = false;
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

// The bindings, push constants and footprint of its base are left for the linker.
struct Interface : gpu::ShaderInterface {
  std::vector<Resource> resources;
  std::vector<Block> blocks;
  // The variables of a fragment shader. Only the colour is sure to be there.
  Id colour = 0;
  Id coordinates = 0;
  std::uint32_t coordinate_count = 2;
  std::vector<Id> idle;  // the inputs and outputs that it does not use
};

// Takes valid SPIR-V. `entry` may be empty if there is only one. Throws InputError that lists all that cannot
// be bound.
Interface interface_of(const gpu::Spirv& spirv, const std::string& entry);

// Moves the variables to the slots that the interface gives them.
void apply_slots(Module& module, const Interface& interface);

}  // namespace rainbench::own
