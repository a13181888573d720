#include "passes/own/spirv/rewrite.h"

#include <spirv_cross/spirv_cross.hpp>

#include <algorithm>

#include "passes/own/manifest/keys.h"
#include "passes/own/spirv/scalar.h"
#include "passes/own/spirv/validate.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

// SPIR-V allows only one declaration of an image or function type, and a new format can make two alike.
void merge_types(Module& module) {
  std::map<std::pair<spv::Op, Words>, Id> types;
  std::map<Id, Id> merged;
  for (Line& line : module.lines) {
    if (merged.contains(line.type)) line.type = merged[line.type];
    for (const std::size_t index : line.ids) {
      if (merged.contains(line.operands[index])) line.operands[index] = merged[line.operands[index]];
    }
    if (line.op == spv::OpTypeImage || line.op == spv::OpTypeFunction ||
        (line.op == spv::OpTypePointer && line.operands[0] == spv::StorageClassUniformConstant)) {
      const auto [first, is_new] = types.try_emplace({line.op, line.operands}, line.result);
      if (!is_new) merged[line.result] = first->second;
    }
  }
  module.lines.remove_if([&](const Line& line) {
    return merged.contains(line.op == spv::OpName ? line.operands[0] : line.result);
  });
}

// By their numbers.
std::map<std::uint32_t, std::uint64_t> encode_constants(const gpu::Spirv& spirv,
                                                        const std::map<std::string, double>& constants) {
  const spirv_cross::Compiler module(spirv);
  std::map<std::string, std::uint32_t> declared;
  for (const auto& [id, number] : module.get_specialization_constants()) {
    declared[std::to_string(number)] = id;
    if (!module.get_name(id).empty()) declared[module.get_name(id)] = id;
  }
  std::map<std::uint32_t, std::uint64_t> encoded;
  for (const auto& constant : constants) {
    if (!declared.contains(constant.first)) continue;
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

std::vector<Constant> constants_of(const gpu::Spirv& spirv) {
  const spirv_cross::Compiler module(spirv);
  std::vector<Constant> constants;
  for (const auto& [id, number] : module.get_specialization_constants()) {
    const spirv_cross::SPIRConstant& constant = module.get_constant(id);
    const Scalar scalar = scalar_of(module.get_type(constant.constant_type));
    constants.push_back({number, module.get_name(id),
                         scalar.decode(scalar.bits == 64 ? constant.scalar_u64() : constant.scalar())});
  }
  return constants;
}

gpu::Spirv with_bound_formats(const gpu::Spirv& spirv, const std::map<Id, gpu::StorageType>& types) {
  Module module(gpu::with_storage_formats(spirv, Format::rgba16f, types));
  merge_types(module);
  return module.spirv();
}

void widen_stores(Module& module) {
  for (auto line = module.lines.begin(); line != module.lines.end(); ++line) {
    if (line->op != spv::OpImageWrite) continue;
    const Line& channel = module[module.value_type(line->operands[0]).operands[0]];
    if (channel.op == spv::OpTypeFloat) line->operands[2] = module.widened(line, line->operands[2]);
  }
}

void zero_variables(Module& module) {
  Words unset;
  for (const Line& line : module.lines) {
    if (line.op == spv::OpVariable && (line.operands == Words{spv::StorageClassFunction} ||
                                       line.operands == Words{spv::StorageClassPrivate}))
      unset.push_back(line.result);
  }
  for (const Id id : unset) {
    module[id].operands.push_back(module.global(spv::OpConstantNull, module.value_type(id).result, {}));
    if (module[id].operands[0] == spv::StorageClassPrivate) module.declare_last(id);
  }
}

}  // namespace rainbench::own
