#include "kernels/gpu/spirv.h"

#include <set>

#include "kernels/gpu/errors.h"
#include "reference/params/formats.h"

// The numbers are from the SPIR-V specification, section 3.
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

Spirv with_defaults(Spirv spirv, const std::map<std::uint32_t, std::uint64_t>& values) {
  constexpr std::uint32_t constant_true = 48, constant_false = 49, constant = 50, decorate = 71, spec_id = 1;
  std::map<std::uint32_t, std::uint64_t> by_id;
  for (const auto& [op, words] : instructions_of(spirv)) {
    if (op == decorate && words[2] == spec_id && values.contains(words[3]))
      by_id[words[1]] = values.at(words[3]);
    if (op < constant_true || op > constant || !by_id.contains(words[2])) continue;
    const std::uint64_t bits = by_id[words[2]];
    const std::span edited = std::span(spirv).subspan(words.data() - spirv.data(), words.size());
    if (op != constant) edited[0] = 3U << 16 | (bits != 0 ? constant_true : constant_false);
    for (std::size_t i = 3; i < edited.size(); ++i)
      edited[i] = static_cast<std::uint32_t>(bits >> 32 * (i - 3));
  }
  return spirv;
}

Spirv with_storage_formats(const Spirv& spirv, Format rest,
                           const std::map<std::uint32_t, StorageType>& types) {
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
    const StorageType type = types.contains(words[1]) ? types.at(words[1]) : StorageType{info_of(rest).spirv};
    const std::uint32_t format = type.format;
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
