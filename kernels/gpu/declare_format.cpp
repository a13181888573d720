#include "kernels/gpu/declare_format.h"

#include "reference/params/formats.h"
#include "kernels/gpu/instructions.h"

namespace rainbench::gpu {

Spirv with_declared_format(const Spirv& spirv, Format format) {
  // Numbers from the SPIR-V specification, section 3.
  constexpr std::uint32_t capability = 17, extended_formats = 49, write_without_format = 56;
  constexpr std::uint32_t last_basic_format = 5;
  constexpr std::uint32_t type_image = 25, sampled_word = 7, storage = 2, format_word = 8, unknown = 0;
  Spirv result(spirv.begin(), spirv.begin() + spirv_header_words);
  for (const auto& [op, words] : instructions_of(spirv)) {
    if (op == capability && words[1] == write_without_format) {
      // Vulkan allows this capability on every device. Which of its formats can be stored is asked of each
      // format.
      if (info_of(format).spirv > last_basic_format)
        result.insert(result.end(), {words[0], extended_formats});
      continue;
    }
    result.insert(result.end(), words.begin(), words.end());
    if (op == type_image && words[sampled_word] == storage && words[format_word] == unknown)
      result[result.size() - words.size() + format_word] = info_of(format).spirv;
  }
  return result;
}

}  // namespace rainbench::gpu
