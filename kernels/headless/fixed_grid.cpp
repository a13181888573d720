#include <spirv_cross/spirv.hpp>
#include <fmt/core.h>

#include "kernels/gpu/spirv.h"
#include "kernels/headless/pacer.h"

namespace rainbench::gpu {

Spirv with_fixed_grid(std::string_view name, const Spirv& spirv, Groups groups) {
  constexpr std::size_t bound_word = 3;
  const auto refusal = [&] {
    return Unsupported(fmt::format(
        "shader {} may run too long, and its use of gl_NumWorkGroups keeps it from being split", name));
  };
  const std::uint32_t first_id = spirv[bound_word];  // of the three components, and then the vector
  Spirv result(spirv.begin(), spirv.begin() + spirv_header_words);
  result[bound_word] += 4;

  std::uint32_t variable = 0;
  std::map<std::uint32_t, std::span<const std::uint32_t>> declared;  // types and constants
  std::map<std::uint32_t, std::uint32_t> value_at;                   // by pointer
  for (const auto& [op, words] : instructions_of(spirv)) {
    if (op == spv::OpLoad && value_at.contains(words[3])) {
      result.insert(result.end(), {4U << 16 | spv::OpCopyObject, words[1], words[2], value_at[words[3]]});
      continue;
    }
    result.insert(result.end(), words.begin(), words.end());
    if (op == spv::OpDecorate && words[2] == spv::DecorationBuiltIn && words[3] == spv::BuiltInNumWorkgroups)
      variable = words[1];
    if (op == spv::OpTypePointer || op == spv::OpTypeVector) declared[words[1]] = words;
    if (op == spv::OpConstant) declared[words[2]] = words;
    if (op == spv::OpVariable && words[2] == variable) {
      const std::uint32_t vector = declared.at(words[1])[3];
      for (std::uint32_t axis = 0; axis < 3; ++axis)
        result.insert(result.end(),
                      {4U << 16 | spv::OpConstant, declared.at(vector)[2], first_id + axis, groups[axis]});
      result.insert(result.end(), {6U << 16 | spv::OpConstantComposite, vector, first_id + 3, first_id,
                                   first_id + 1, first_id + 2});
      value_at[variable] = first_id + 3;
    }
    if ((op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain) && words[3] == variable) {
      if (words.size() != 5 || !declared.contains(words[4])) throw refusal();
      value_at[words[2]] = first_id + declared[words[4]][3];
    }
    if ((op == spv::OpCopyObject && value_at.contains(words[3])) ||
        (op == spv::OpCopyMemory && value_at.contains(words[2])))
      throw refusal();
  }
  return result;
}

}  // namespace rainbench::gpu
