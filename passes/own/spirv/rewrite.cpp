#include "passes/own/spirv/rewrite.h"

#include <spirv-tools/libspirv.hpp>
#include <spirv_cross/spirv_cross.hpp>

#include <algorithm>

#include "passes/inputs/spirv_file.h"
#include "passes/own/keys.h"
#include "passes/own/spirv/scalar.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using Words = std::vector<std::uint32_t>;

// SPIR-V allows only one declaration of an image or function type, and a new format can make two alike.
class TypeMerger {
 public:
  static gpu::Spirv merge(const gpu::Spirv& spirv) {
    TypeMerger merger;
    const spvtools::Context context(SPV_ENV_VULKAN_1_3);
    // Only the parser knows which words are ids.
    const auto take = [](void* self, const spv_parsed_instruction_t* parsed) {
      static_cast<TypeMerger*>(self)->add(*parsed);
      return SPV_SUCCESS;
    };
    spvBinaryParse(context.CContext(), &merger, spirv.data(), spirv.size(), nullptr, take, nullptr);
    gpu::Spirv result(spirv.begin(), spirv.begin() + gpu::spirv_header_words);
    for (const Words& words : merger.kept_) {
      if ((words[0] & 0xffffU) != spv::OpName || !merger.merged_.contains(words[1]))
        result.insert(result.end(), words.begin(), words.end());
    }
    return result;
  }

 private:
  void add(const spv_parsed_instruction_t& parsed) {
    Words words(parsed.words, parsed.words + parsed.num_words);
    for (const spv_parsed_operand_t& operand : std::span(parsed.operands, parsed.num_operands)) {
      const bool is_id = operand.type == SPV_OPERAND_TYPE_ID || operand.type == SPV_OPERAND_TYPE_TYPE_ID;
      if (is_id && merged_.contains(words[operand.offset]))
        words[operand.offset] = merged_[words[operand.offset]];
    }
    if (parsed.opcode == spv::OpTypeImage || parsed.opcode == spv::OpTypeFunction ||
        (parsed.opcode == spv::OpTypePointer && words[2] == spv::StorageClassUniformConstant)) {
      Words shape = words;
      shape[1] = 0;
      if (const auto [first, is_new] = types_.try_emplace(shape, parsed.result_id); !is_new) {
        merged_[parsed.result_id] = first->second;
        return;
      }
    }
    kept_.push_back(std::move(words));
  }

  std::map<Words, std::uint32_t> types_;
  std::map<std::uint32_t, std::uint32_t> merged_;
  std::vector<Words> kept_;
};

// By their numbers.
std::map<std::uint32_t, std::uint64_t> encode_constants(const gpu::Spirv& spirv,
                                                        const std::map<std::string, double>& constants) {
  const spirv_cross::Compiler module(spirv);
  std::map<std::string, std::uint32_t> declared;
  std::vector<std::string> known;
  for (const auto& [id, number] : module.get_specialization_constants()) {
    declared[known.emplace_back(std::to_string(number))] = id;
    if (!module.get_name(id).empty()) declared[known.emplace_back(module.get_name(id))] = id;
  }
  std::map<std::uint32_t, std::uint64_t> encoded;
  for (const auto& constant : constants) {
    if (known.empty()) throw InputError("the shader has no specialization constants");
    if (!declared.contains(constant.first)) throw_unknown("specialization constant", constant.first, known);
    const std::uint32_t id = declared[constant.first];
    at_key(constant.first, [&] {
      const Scalar scalar = scalar_of(module.get_type(module.get_constant(id).constant_type));
      const std::uint64_t bits = scalar.encode(constant.second);
      if (encoded.try_emplace(module.get_decoration(id, spv::DecorationSpecId), bits).first->second != bits)
        throw InputError("it is given by its id too");
    });
  }
  return encoded;
}

}  // namespace

gpu::Spirv with_constants(const gpu::Spirv& spirv, const std::map<std::string, double>& constants) {
  if (constants.empty()) return spirv;
  gpu::Spirv result = gpu::with_defaults(spirv, encode_constants(spirv, constants));
  check_spirv(result);
  return result;
}

gpu::Spirv with_bound_formats(const gpu::Spirv& spirv,
                              const std::map<std::uint32_t, gpu::StorageType>& types) {
  gpu::Spirv result = TypeMerger::merge(gpu::with_storage_formats(spirv, Format::rgba16f, types));
  check_spirv(result);
  return result;
}

}  // namespace rainbench::own
