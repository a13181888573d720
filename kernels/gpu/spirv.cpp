#include "kernels/gpu/spirv.h"

#include <set>

#include "kernels/gpu/errors.h"
#include "reference/params/formats.h"

namespace rainbench::gpu {

std::vector<Instruction> instructions_of(std::span<const std::uint32_t> spirv) {
  std::vector<Instruction> list;
  for (std::size_t at = spirv_header_words; at < spirv.size(); at += list.back().words.size()) {
    const std::uint32_t length = spirv[at] >> 16;
    if (length == 0 || at + length > spirv.size()) throw Error("its SPIR-V is cut short");
    list.push_back({spirv[at] & 0xffffU, spirv.subspan(at, length)});
  }
  return list;
}

Spirv with_storage_formats(const Spirv& spirv, Format rest,
                           const std::map<std::uint32_t, StorageType>& types) {
  // Numbers from the SPIR-V specification, section 3.
  constexpr std::uint32_t capability = 17, extended_formats = 49, read_without_format = 55,
                          write_without_format = 56;
  constexpr std::uint32_t type_image = 25, sampled_word = 7, storage = 2, format_word = 8;
  constexpr std::uint32_t unknown = 0, last_basic_format = 5;
  std::set<std::uint32_t> capabilities;
  Spirv body;
  for (const auto& [op, words] : instructions_of(spirv)) {
    if (op == capability) {
      if (words[1] != read_without_format && words[1] != write_without_format) capabilities.insert(words[1]);
      continue;
    }
    body.insert(body.end(), words.begin(), words.end());
    if (op != type_image || words[sampled_word] != storage) continue;
    if (!types.contains(words[1]) && words[format_word] != unknown) continue;
    const StorageType type = types.contains(words[1]) ? types.at(words[1]) : StorageType{rest};
    const std::uint32_t format = type.format ? info_of(*type.format).spirv : unknown;
    body[body.size() - words.size() + format_word] = format;
    // Vulkan allows this capability on every device. Which of its formats can be stored is asked of each.
    if (format > last_basic_format) capabilities.insert(extended_formats);
    if (format == unknown) capabilities.insert(write_without_format);
    if (format == unknown && type.read) capabilities.insert(read_without_format);
  }
  Spirv result(spirv.begin(), spirv.begin() + spirv_header_words);
  for (const std::uint32_t each : capabilities) result.insert(result.end(), {2U << 16 | capability, each});
  result.insert(result.end(), body.begin(), body.end());
  return result;
}

}  // namespace rainbench::gpu
