#include "passes/own/spirv/uses.h"

#include <algorithm>

#include "kernels/headless/spirv_rules.h"

namespace rainbench::own {
namespace {

// Follows a value back through variables, calls and copies to all that it may have come from.
class Origins {
 public:
  Origins(const Module& module, const std::vector<Module::Place>& code) : module_(&module) {
    for (const auto& line : code) {
      const Words& operands = line->operands;
      if (line->op == spv::OpStore || line->op == spv::OpCopyMemory)
        given_[operands[0]].push_back(operands[1]);
      // A variable that is written in parts may hold anything.
      if (line->op == spv::OpAccessChain && is_local(operands[0]))
        given_[operands[0]].push_back(line->result);
      for (std::size_t i = 1; line->op == spv::OpFunctionCall && i < operands.size(); ++i) {
        const Id parameter = module.parameters_of(operands[0])[i - 1];
        given_[parameter].push_back(operands[i]);
        if (is_local(operands[i])) given_[operands[i]].push_back(parameter);
      }
    }
  }

  [[nodiscard]] Words of(Id value) const {
    Words origins, open{value};
    for (std::set<Id> seen; !open.empty();) {
      const Id id = open.back();
      open.pop_back();
      if (!seen.insert(id).second) continue;
      const Words sources = sources_of((*module_)[id]);
      if (sources.empty()) origins.push_back(id);
      open.insert(open.end(), sources.begin(), sources.end());
    }
    return origins;
  }

 private:
  [[nodiscard]] bool is_local(Id id) const {
    const Line& line = (*module_)[id];
    return line.op == spv::OpFunctionParameter ||
           (line.op == spv::OpVariable &&
            (line.operands[0] == spv::StorageClassFunction || line.operands[0] == spv::StorageClassPrivate));
  }

  [[nodiscard]] Words sources_of(const Line& line) const {
    const Words& operands = line.operands;
    Words sources;
    switch (line.op) {
      case spv::OpVariable:
      case spv::OpFunctionParameter:
        if (is_local(line.result) && given_.contains(line.result)) sources = given_.at(line.result);
        if (operands.size() > 1) sources.push_back(operands[1]);
        return sources;
      case spv::OpLoad:
      case spv::OpCopyObject:
      case spv::OpImage:
      case spv::OpBitcast:
      case spv::OpFConvert:
      case spv::OpConvertSToF:
      case spv::OpConvertUToF:
      case spv::OpConvertFToS:
        return {operands[0]};
      case spv::OpSampledImage:
      case spv::OpCompositeConstruct:
      case spv::OpConstantComposite:
        return operands;
      case spv::OpSelect:
        return {operands[1], operands[2]};
      case spv::OpPhi:
        for (std::size_t i = 0; i < operands.size(); i += 2) sources.push_back(operands[i]);
        return sources;
      case spv::OpCompositeExtract:
        return last_component(line);
      default:
        return {};
    }
  }

  // HLSL's Load() takes its level as the end of a vector.
  [[nodiscard]] Words last_component(const Line& extract) const {
    const Line& whole = (*module_)[extract.operands[0]];
    const Line& type = module_->value_type(whole.result);
    const bool listed = whole.op == spv::OpCompositeConstruct || whole.op == spv::OpConstantComposite;
    if (!listed || type.op != spv::OpTypeVector || extract.operands[1] + 1 != type.operands[1]) return {};
    return {whole.operands.back()};
  }

  const Module* module_;
  std::map<Id, Words> given_;
};

bool is_constant(const Line& line) {
  return line.op == spv::OpConstant || line.op == spv::OpSpecConstant || line.op == spv::OpConstantNull;
}

bool is_zero(const Line& line) {
  constexpr std::uint32_t sign = 1U << 31;
  return is_constant(line) &&
         std::ranges::all_of(line.operands, [](std::uint32_t word) { return (word & ~sign) == 0; });
}

// What the line does with the image in its first operand.
std::optional<Use> image_use(const Module& module, const Origins& origins, const Line& line) {
  const gpu::ImageAccess access(line.op, line.operands);
  Use use{.read = line.op == spv::OpImageRead,
          .written = line.op == spv::OpImageWrite,
          .filtered = access.samples,
          .levels = line.op == spv::OpImageQueryLevels || line.op == spv::OpImageQueryLod,
          .needs_shares = access.needs_shares,
          .compared = access.compares,
          .atomic = line.op == spv::OpImageTexelPointer};
  for (const Id level : line.op == spv::OpImageQuerySizeLod ? Words{line.operands[1]} : access.levels) {
    for (const Id origin : origins.of(level)) {
      if (is_zero(module[origin])) continue;
      use.levels = true;
      use.fixed_level |= !access.samples && is_constant(module[origin]);
    }
  }
  return use.read || use.written || use.filtered || use.levels || use.atomic ? std::optional(use)
                                                                             : std::nullopt;
}

// What the line does with the memory that its operands point into.
void add_memory_uses(std::map<Id, Use>& uses, const Module& module, const Origins& origins,
                     const Line& line) {
  const auto each_variable = [&](Id pointer, auto note) {
    while (module[pointer].op == spv::OpAccessChain || module[pointer].op == spv::OpInBoundsAccessChain ||
           module[pointer].op == spv::OpCopyObject)
      pointer = module[pointer].operands[0];
    // Loading an image only names it.
    if (module[module[pointer].type].operands[0] == spv::StorageClassUniformConstant) return;
    for (const Id variable : module[pointer].op == spv::OpVariable ? Words{pointer} : origins.of(pointer))
      note(uses[variable]);
  };
  const bool atomic = line.op >= spv::OpAtomicLoad && line.op <= spv::OpAtomicXor;
  if (line.op == spv::OpLoad || atomic) each_variable(line.operands[0], [](Use& use) { use.read = true; });
  if (line.op == spv::OpCopyMemory) each_variable(line.operands[1], [](Use& use) { use.read = true; });
  if (line.op == spv::OpStore || line.op == spv::OpCopyMemory || (atomic && line.op != spv::OpAtomicLoad))
    each_variable(line.operands[0], [&](Use& use) {
      use.written = true;
      use.atomic |= atomic;
    });
  if (line.op == spv::OpArrayLength) each_variable(line.operands[0], [](Use& use) { use.measured = true; });
}

}  // namespace

std::map<Id, Use> uses_in(const Module& module, Id function) {
  const std::vector<Module::Place> code = module.code_of(function);
  const Origins origins(module, code);
  std::map<Id, Use> uses;
  for (const auto& line : code) {
    if (line->op == spv::OpLoad || line->op == spv::OpCopyObject) uses[line->operands[0]].whole = true;
    if (line->op == spv::OpCopyMemory) uses[line->operands[1]].whole = true;
    add_memory_uses(uses, module, origins, *line);
    const std::optional<Use> more = image_use(module, origins, *line);
    if (!more) continue;
    const Words variables = origins.of(line->operands[0]);
    const auto is_sampler = [&](Id id) { return module.value_type(id).op == spv::OpTypeSampler; };
    for (const Id variable : variables) {
      Use& use = uses[variable];
      for (bool Use::* fact : {&Use::read, &Use::written, &Use::filtered, &Use::levels, &Use::fixed_level,
                               &Use::needs_shares, &Use::compared, &Use::atomic})
        use.*fact |= (*more).*fact;
      for (const Id other : variables) {
        if (is_sampler(other) != is_sampler(variable)) use.partners.insert(other);
      }
    }
  }
  return uses;
}

}  // namespace rainbench::own
