#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/gpu/shader.h"
#include "passes/own/spirv/scalar.h"

// What one entry point of a user's shader asks of the host.
namespace rainbench::own {

using gpu::Slot;
using Kind = gpu::BindingKind;

// An image or a sampler.
struct Resource : gpu::ShaderBinding {
  bool used = false;
  bool arrayed = false;
  bool read = false;
  bool written = false;
  std::uint32_t type = 0;  // the id of a storage image's type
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
};

// The bindings, push constants and footprint of its base are left for the linker.
struct Interface : gpu::ShaderInterface {
  bool discards = false;
  std::vector<Resource> resources;
  std::vector<Block> blocks;
};

// Takes valid SPIR-V. `entry` may be empty if there is only one. Throws InputError for what cannot be bound.
Interface interface_of(const gpu::Spirv& spirv, const std::string& entry);

}  // namespace rainbench::own
