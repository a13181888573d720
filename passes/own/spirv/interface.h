#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "kernels/gpu/shader.h"
#include "passes/own/spirv/scalar.h"

// What one entry point of a user's shader asks of the host.
namespace rainbench::own {

struct Slot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  [[nodiscard]] std::string text() const { return std::to_string(set) + '.' + std::to_string(binding); }
  friend bool operator==(Slot, Slot) = default;
};

struct Resource {
  enum class Kind { combined, texture, sampler, storage };

  std::string name;  // empty if it was stripped
  Slot slot;
  Kind kind = Kind::combined;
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

struct Interface {
  std::string entry;
  bool draws = false;  // it is a fragment shader
  bool discards = false;
  std::array<std::uint32_t, 3> group_size{1, 1, 1};
  std::vector<Resource> resources;
  std::vector<Block> blocks;
};

// Takes valid SPIR-V. `entry` may be empty if there is only one. Throws InputError for what cannot be bound.
Interface interface_of(const gpu::Spirv& spirv, const std::string& entry);

}  // namespace rainbench::own
