#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/gpu/errors.h"

namespace rainbench::gpu {

inline constexpr std::size_t spirv_header_words = 5;

struct Instruction {
  std::uint32_t op;
  std::span<const std::uint32_t> words;  // the first holds the op and the length
};

// Throws Error if they do not end with the module.
inline std::vector<Instruction> instructions_of(std::span<const std::uint32_t> spirv) {
  std::vector<Instruction> list;
  for (std::size_t at = spirv_header_words; at < spirv.size(); at += list.back().words.size()) {
    const std::uint32_t length = spirv[at] >> 16;
    if (length == 0 || at + length > spirv.size()) throw Error("its SPIR-V is cut short");
    list.push_back({spirv[at] & 0xffffU, spirv.subspan(at, length)});
  }
  return list;
}

}  // namespace rainbench::gpu
