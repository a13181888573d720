#pragma once

#include <span>
#include <string>

#include "kernels/gpu/shader.h"

// What Vulkan asks of SPIR-V. A driver need not check any of it.
namespace rainbench::gpu {

// Each admits all blocks of those before it. Direct3D's packing needs the last.
enum class BlockLayout { relaxed, std430, scalar };

// The validator's first complaint; empty if it has none.
std::string fault_in(const Spirv& spirv, BlockLayout layout);

// What an instruction asks of the image in its first operand. All is false or empty for any other.
struct ImageAccess {
  // `operands` are its words after the type and the result.
  ImageAccess(std::uint32_t op, std::span<const std::uint32_t> operands);

  bool samples = false;
  bool gathers = false;
  bool compares = false;
  bool needs_shares = false;          // a sampler in texel coordinates is forbidden
  std::vector<std::uint32_t> levels;  // the ids of its level, bias or gradients
  std::uint32_t constant_offset = 0;  // an id
};

// What the instructions of a valid module need, beyond the capabilities that it declares.
struct InstructionNeeds {
  explicit InstructionNeeds(const Spirv& spirv);

  struct Offset {
    std::int32_t texels;
    bool of_gather;
  };
  std::vector<Offset> offsets;
  bool zeroed_shared_memory = false;
  bool group_size_by_id = false;
  bool subgroups = false;
  bool small_types_in_subgroups = false;  // or large integers
  bool varying_broadcast = false;
  bool float_atomics = false;
};

}  // namespace rainbench::gpu
