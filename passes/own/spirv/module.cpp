#include "passes/own/spirv/module.h"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "kernels/gpu/spirv.h"
#include "passes/own/spirv/scalar.h"
#include "passes/own/spirv/validate.h"

namespace rainbench::own {
namespace {

constexpr std::size_t id_bound_word = 3;

// Only the parser knows which words are ids.
spv_result_t take_line(void* lines, const spv_parsed_instruction_t* parsed) {
  const std::size_t first = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
  Line line{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id,
            Words(parsed->words + first, parsed->words + parsed->num_words)};
  for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
    if (operand.type == SPV_OPERAND_TYPE_ID) line.ids.push_back(operand.offset - first);
  }
  static_cast<std::list<Line>*>(lines)->push_back(std::move(line));
  return SPV_SUCCESS;
}

}  // namespace

Module::Module(const gpu::Spirv& spirv) : header_(spirv.begin(), spirv.begin() + gpu::spirv_header_words) {
  const spvtools::Context context(SPV_ENV_VULKAN_1_3);
  spvBinaryParse(context.CContext(), &lines, spirv.data(), spirv.size(), nullptr, take_line, nullptr);
  for (auto line = lines.begin(); line != lines.end(); ++line) definitions_[line->result] = line;
  first_function_ = std::ranges::find(lines, spv::OpFunction, &Line::op);
}

gpu::Spirv Module::spirv() const {
  gpu::Spirv words = header_;
  for (const Line& line : lines) {
    const std::size_t start = words.size();
    words.push_back(line.op);
    if (line.type != 0) words.push_back(line.type);
    if (line.result != 0) words.push_back(line.result);
    words.insert(words.end(), line.operands.begin(), line.operands.end());
    words[start] |= static_cast<std::uint32_t>(words.size() - start) << spv::WordCountShift;
  }
  check_spirv(words);
  return words;
}

const Line& Module::value_type(Id id) const {
  const Line& type = (*this)[(*this)[id].type];
  return type.op == spv::OpTypePointer ? (*this)[type.operands[1]] : type;
}

Line& Module::entry_point(spv::ExecutionModel stage, const std::string& name) {
  return *std::ranges::find_if(lines, [&](const Line& line) {
    return line.op == spv::OpEntryPoint && line.operands[0] == static_cast<std::uint32_t>(stage) &&
           name == reinterpret_cast<const char*>(&line.operands[2]);
  });
}

Words Module::parameters_of(Id function) const {
  Words parameters;
  for (auto line = place_of(function); line->op != spv::OpLabel; ++line) {
    if (line->op == spv::OpFunctionParameter) parameters.push_back(line->result);
  }
  return parameters;
}

std::vector<Module::Place> Module::code_of(Id function) const {
  std::vector<Place> code;
  Words functions{function};
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (auto line = definitions_.at(functions[next]); line->op != spv::OpFunctionEnd; ++line) {
      code.push_back(line);
      if (line->op == spv::OpFunctionCall && std::ranges::count(functions, line->operands[0]) == 0)
        functions.push_back(line->operands[0]);
    }
  }
  return code;
}

Id Module::add(Place before, spv::Op op, Id type, Words operands) {
  const Id id = header_[id_bound_word]++;
  definitions_[id] = lines.insert(before, {op, type, id, std::move(operands)});
  return id;
}

Id Module::global(spv::Op op, Id type, const Words& operands) {
  const auto found = std::find_if(lines.begin(), first_function_, [&](const Line& line) {
    return line.op == op && op != spv::OpVariable && line.type == type && line.operands == operands;
  });
  return found != first_function_ ? found->result : add(first_function_, op, type, operands);
}

Id Module::zero_or_one(Id scalar, bool one) {
  const Scalar real{Scalar::Kind::real, (*this)[scalar].operands[0]};
  return global(spv::OpConstant, scalar, {static_cast<std::uint32_t>(real.encode(one ? 1 : 0))});
}

Id Module::widened(Place before, Id value) {
  const Line& type = value_type(value);
  const bool vector = type.op == spv::OpTypeVector;
  const Id scalar = vector ? type.operands[0] : type.result;
  Words parts{value};
  for (std::uint32_t channel = vector ? type.operands[1] : 1; channel < 4; ++channel)
    parts.push_back(zero_or_one(scalar, channel == 3));
  if (parts.size() == 1) return value;
  return add(before, spv::OpCompositeConstruct, global(spv::OpTypeVector, 0, {scalar, 4}), parts);
}

Id Module::opaque_black(Id type) {
  const Line& declared = (*this)[type];
  if (declared.op != spv::OpTypeVector || declared.operands[1] < 4)
    return global(spv::OpConstantNull, type, {});
  const Id zero = zero_or_one(declared.operands[0], false);
  return global(spv::OpConstantComposite, type, {zero, zero, zero, zero_or_one(declared.operands[0], true)});
}

void unlist(Line& entry, Id variable) {
  const auto listed = entry.operands.begin() + static_cast<std::ptrdiff_t>(entry.ids.at(1));
  entry.operands.erase(std::remove(listed, entry.operands.end(), variable), entry.operands.end());
}

}  // namespace rainbench::own
