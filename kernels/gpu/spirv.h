#pragma once

#include <optional>

#include "kernels/gpu/shader.h"
#include "reference/params/types.h"

// Reads and rewrites SPIR-V word by word, so that the library needs no other.
namespace rainbench::gpu {

inline constexpr std::size_t spirv_header_words = 5;

// The numbers of the specialization constants in common/, streaks/ and sheets/.
inline constexpr std::uint32_t first_footprint_id = 100, short_path_id = 102, target_format_id = 103,
                               inset_id = 104, few_registers_id = 105, in_place_id = 113, sheltered_id = 114,
                               narrow_texels_id = 115, long_batches_id = 116, unshared_id = 117,
                               first_shape_id = 106;

struct Instruction {
  std::uint32_t op;
  std::span<const std::uint32_t> words;  // the first holds the op and the length
};

// Throws Error if they do not end with the module.
std::vector<Instruction> instructions_of(std::span<const std::uint32_t> spirv);

// Makes these bits the defaults of the specialization constants of these numbers, so that reflection sees the
// shader as it will run.
Spirv with_defaults(Spirv spirv, const std::map<std::uint32_t, std::uint64_t>& values);

struct StorageType {
  std::uint32_t format = 0;  // its Image Format, which is 0 if its variables are bound to several
  bool read = false;
};

// Has each of these types of storage image, by id, declare its format. Any other that declares none gets
// `rest`.
Spirv with_storage_formats(const Spirv& spirv, Format rest,
                           const std::map<std::uint32_t, StorageType>& types = {});

}  // namespace rainbench::gpu
