#include "passes/own/spirv/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <spirv_cross/spirv.hpp>

#include "kernels/gpu/spirv.h"
#include "kernels/headless/spirv_rules.h"
#include "support/error.h"

namespace rainbench::own {
namespace {

std::string_view text_in(std::span<const std::uint32_t> words, std::size_t first) {
  const std::span rest = words.subspan(std::min(first, words.size()));
  const std::string_view text(reinterpret_cast<const char*>(rest.data()), rest.size_bytes());
  return text.substr(0, text.find('\0'));
}

// New compilers add languages, debug records and notes for reflection, which change no result, and which an
// older validator or driver refuses.
gpu::Spirv without_descriptions(const gpu::Spirv& spirv) {
  constexpr std::uint32_t ext_inst_with_forward_refs = 4433;
  const std::set<std::string_view> describing{
      "SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction", "SPV_GOOGLE_decorate_string",
      "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"};
  const std::vector<gpu::Instruction> instructions = gpu::instructions_of(spirv);
  std::set<std::uint32_t> dropped;
  for (const auto& [op, words] : instructions) {
    const std::string_view set = op == spv::OpExtInstImport ? text_in(words, 2) : "";
    if (set.starts_with("NonSemantic.") || set.find("DebugInfo") != std::string::npos)
      dropped.insert(words[1]);
    if ((op == spv::OpExtInst || op == ext_inst_with_forward_refs) && words.size() > 3 &&
        dropped.contains(words[3]))
      dropped.insert(words[2]);
  }
  gpu::Spirv result(spirv.begin(), spirv.begin() + gpu::spirv_header_words);
  for (const auto& [op, words] : instructions) {
    const auto word = [&all = words](std::size_t index) { return index < all.size() ? all[index] : 0; };
    if (((op == spv::OpExtInstImport || op == spv::OpName) && dropped.contains(word(1))) ||
        ((op == spv::OpExtInst || op == ext_inst_with_forward_refs) && dropped.contains(word(2))) ||
        (op == spv::OpExtension && describing.contains(text_in(words, 1))) ||
        (op == spv::OpDecorateId && word(2) == spv::DecorationCounterBuffer) || op == spv::OpDecorateString ||
        op == spv::OpMemberDecorateString)
      continue;
    result.insert(result.end(), words.begin(), words.end());
    if (op == spv::OpSource && word(1) > spv::SourceLanguageHLSL)
      result[result.size() - words.size() + 1] = spv::SourceLanguageUnknown;
  }
  return result;
}

}  // namespace

void check_spirv(const gpu::Spirv& spirv) {
  if (const std::string fault = gpu::fault_in(spirv, gpu::BlockLayout::scalar); !fault.empty())
    throw InputError("it is not valid SPIR-V for Vulkan: " + fault);
}

gpu::Spirv valid_spirv(const std::string& bytes) {
  gpu::Spirv words(bytes.size() / sizeof(std::uint32_t));
  if (words.empty() || bytes.size() % sizeof(std::uint32_t) != 0) {
    throw InputError(
        fmt::format("it is not valid SPIR-V: {} bytes are no whole number of words", bytes.size()));
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  // The validator takes either order of bytes, and Vulkan only the machine's.
  if (bytes.starts_with("\x07\x23\x02\x03"))
    throw InputError("it is not valid SPIR-V for Vulkan: its bytes are swapped");
  try {
    if (words.front() == spv::MagicNumber && words.size() > gpu::spirv_header_words)
      words = without_descriptions(words);
  } catch (const gpu::Error&) {
    throw InputError("it is not valid SPIR-V: it is cut short");
  }
  check_spirv(words);
  return words;
}

}  // namespace rainbench::own
