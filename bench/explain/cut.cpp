#include "bench/explain/cut.h"

#include <algorithm>
#include <bit>

#include "support/error.h"

namespace rainbench::bench {
namespace {

using own::Id, own::Line, own::Module;
using Ids = own::Words;

class Cutter {
 public:
  Cutter(Module& module, Line& entry, bool draws)
      : module_(&module), entry_(&entry), word_(module.global(spv::OpTypeInt, 0, {32, 0})) {
    const Ids built_in{spv::DecorationBuiltIn, draws ? spv::BuiltInFragCoord : spv::BuiltInNumWorkgroups};
    for (const Line& each : module.lines) {
      if (each.op == spv::OpDecorate && std::ranges::equal(std::span(each.operands).subspan(1), built_in))
        unknown_ = each.operands[0];
    }
    if (unknown_ == 0) {
      const Id vector = module.global(spv::OpTypeVector, 0, draws ? Ids{single(), 4} : Ids{word_, 3});
      const Id pointer = module.global(spv::OpTypePointer, 0, {spv::StorageClassInput, vector});
      unknown_ = module.global(spv::OpVariable, pointer, {spv::StorageClassInput});
      const auto is_type = [](const Line& each) {
        return each.op >= spv::OpTypeVoid && each.op <= spv::OpTypeForwardPointer;
      };
      module.lines.insert(std::ranges::find_if(module.lines, is_type),
                          {spv::OpDecorate, 0, 0, {unknown_, built_in[0], built_in[1]}});
    }
    if (std::ranges::none_of(entry.ids, [&](std::size_t at) { return entry.operands[at] == unknown_; }))
      entry.operands.push_back(unknown_);
  }

  // Neighbours stay neighbours and keep their filter's weights, since a sampler's speed depends on both.
  void confine(Module::Place read, bool repeats) {
    constexpr std::uint32_t texels_a_side = 64, elements = 1024;
    at_ = read;
    if (read->op != spv::OpLoad) {
      read->operands[1] = wrapped(read->operands[1], texels_a_side, repeats);
      return;
    }
    Ids chain = chain_of(read->operands[0]);
    for (std::size_t i = 1; i < chain.size(); ++i) {
      if (line(chain[i]).op != spv::OpConstant) chain[i] = wrapped(chain[i], elements, false);
    }
    read->operands[0] = add(spv::OpAccessChain, line(read->operands[0]).type, chain);
  }

  // By a value that needs its address. Each read and channel has another, so that no work on them is shared.
  void replace(Module::Place read) {
    constexpr std::uint32_t shift = 7;
    at_ = read;
    std::uint32_t serial = 4 * read->result;
    read->operands = {stand_in(read->type, masked(address_of(*read, shift)), serial)};
    read->op = spv::OpCopyObject;
  }

  // It stays in the code, under a condition that needs its address and its value, and never holds.
  void disarm(Module::Place store) {
    at_ = store;
    Id sum = address_of(*store, 0);
    for (const std::size_t index : store->ids) {
      if (index > (store->op == spv::OpImageWrite ? 1U : 0U)) sum = add_up(sum, store->operands[index]);
    }
    guard(store, std::next(store), compare(spv::OpINotEqual, masked(sum)));
  }

  // A fragment shader's stores are its outputs.
  void discard_outputs() {
    for (auto end = module_->place_of(entry_->operands[1]); end->op != spv::OpFunctionEnd; ++end) {
      if (end->op != spv::OpReturn) continue;
      at_ = end;
      Id sum = constant(0);
      for (const std::size_t index : entry_->ids) {
        const Line& variable = line(entry_->operands[index]);
        if (variable.op == spv::OpVariable && variable.operands[0] == spv::StorageClassOutput)
          sum = add_up(sum, add(spv::OpLoad, module_->value_type(variable.result).result, {variable.result}));
      }
      leave(spv::OpKill, masked(sum));
    }
  }

  // The compiler is to drop the rest: some devices run the code after a return or a discard, with its
  // lanes masked.
  void end_at_once(bool draws) {
    at_ = module_->place_of(entry_->operands[1]);
    while (at_->op == spv::OpFunction || at_->op == spv::OpLabel || at_->op == spv::OpVariable ||
           at_->op == spv::OpLine || at_->op == spv::OpNoLine)
      ++at_;
    if (draws) leave(spv::OpKill, constant(0));
    leave(spv::OpReturn, constant(0));
  }

 private:
  [[nodiscard]] Line& line(Id id) const { return (*module_)[id]; }
  Id add(spv::Op op, Id type, Ids operands) { return module_->add(at_, op, type, std::move(operands)); }
  Id constant(std::uint32_t bits) { return module_->global(spv::OpConstant, word_, {bits}); }
  Id single() { return module_->global(spv::OpTypeFloat, 0, {32}); }
  // No dispatch has 1024 groups on all three axes, and a covering triangle's z is 0. The factor leaves none
  // of its bits known to a compiler that knows the device's limits.
  Id zero() {
    const Line& type = module_->value_type(unknown_);
    const Id vector = add(spv::OpLoad, type.result, {unknown_});
    Id common = constant(UINT32_MAX);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      const Id part = convert(add(spv::OpCompositeExtract, type.operands[0], {vector, axis}), word_);
      common = add(spv::OpBitwiseAnd, word_, {common, part});
    }
    return add(spv::OpIMul, word_,
               {add(spv::OpShiftRightLogical, word_, {common, constant(10)}), constant(0x9e3779b1)});
  }
  Id masked(Id word) { return add(spv::OpBitwiseAnd, word_, {word, zero()}); }
  Id compare(spv::Op op, Id word) {
    return add(op, module_->global(spv::OpTypeBool, 0, {}), {word, constant(0)});
  }

  // Between a word and a scalar of any type.
  Id convert(Id value, Id to) {
    const Id from = line(value).type;
    if (from == to) return value;
    const Line& other = line(from == word_ ? to : from);
    if (other.operands.at(0) == 32) return add(spv::OpBitcast, to, {value});
    if (other.op == spv::OpTypeInt) return add(spv::OpSConvert, to, {value});
    if (from == word_) return add(spv::OpFConvert, to, {add(spv::OpBitcast, single(), {value})});
    return add(spv::OpBitcast, to, {add(spv::OpFConvert, single(), {value})});
  }

  // The types of a type's parts; none for a scalar.
  [[nodiscard]] Ids parts_of(Id type) const {
    constexpr std::uint32_t longest_array = 256;
    const Line& whole = line(type);
    if (whole.op == spv::OpTypeInt || whole.op == spv::OpTypeFloat) return {};
    if (whole.op == spv::OpTypeStruct) return whole.operands;
    std::uint32_t count = 0;
    if (whole.op == spv::OpTypeVector || whole.op == spv::OpTypeMatrix) count = whole.operands[1];
    if (whole.op == spv::OpTypeArray && line(whole.operands[1]).op == spv::OpConstant)
      count = line(whole.operands[1]).operands[0];
    if (count == 0 || count > longest_array) throw Obstacle("it reads or stores a whole array at once");
    Ids parts(count, whole.operands[0]);
    return parts;
  }

  // NOLINTBEGIN(misc-no-recursion): as deep as a type is nested
  // With a `shift`, neighbouring places give different sums.
  Id add_up(Id sum, Id value, std::uint32_t shift = 0) {
    const Ids parts = parts_of(line(value).type);
    for (std::uint32_t i = 0; i < parts.size(); ++i)
      sum = add_up(sum, add(spv::OpCompositeExtract, parts[i], {value, i}), shift);
    if (!parts.empty()) return sum;
    if (shift > 0) sum = add(spv::OpShiftLeftLogical, word_, {sum, constant(shift)});
    return add(spv::OpIAdd, word_, {sum, convert(value, word_)});
  }

  // An integer wraps at the `window`. A float loses the five bits after its first, which leaves a 32nd of an
  // image's side, whether it counts texels or shares.
  Id wrapped(Id value, std::uint32_t window, bool repeats) {
    const Id type = line(value).type;
    Ids parts = parts_of(type);
    for (std::uint32_t i = 0; i < parts.size(); ++i)
      parts[i] = wrapped(add(spv::OpCompositeExtract, parts[i], {value, i}), window, repeats);
    if (!parts.empty()) return add(spv::OpCompositeConstruct, type, parts);
    const bool real = line(type).op == spv::OpTypeFloat;
    if (real && repeats)
      value = add(spv::OpFMod, type, {value, convert(constant(std::bit_cast<std::uint32_t>(1.0F)), type)});
    const Id mask = add(spv::OpBitwiseXor, word_, {zero(), constant(real ? ~(31U << 18) : window - 1)});
    return convert(add(spv::OpBitwiseAnd, word_, {convert(value, word_), mask}), type);
  }

  Id stand_in(Id type, Id nothing, std::uint32_t& serial) {
    Ids parts = parts_of(type);
    for (Id& part : parts) part = stand_in(part, nothing, serial);
    if (!parts.empty()) return add(spv::OpCompositeConstruct, type, parts);
    const std::uint32_t usual = line(type).op == spv::OpTypeFloat ? std::bit_cast<std::uint32_t>(0.5F) : 0;
    return convert(add(spv::OpBitwiseXor, word_, {nothing, constant(usual + ++serial)}), type);
  }
  // NOLINTEND(misc-no-recursion)

  // A pointer's variable, and then its indices.
  [[nodiscard]] Ids chain_of(Id pointer) const {
    Ids chain{pointer};
    while (line(chain[0]).op == spv::OpAccessChain || line(chain[0]).op == spv::OpInBoundsAccessChain) {
      const Ids& outer = line(chain[0]).operands;
      chain.insert(chain.erase(chain.begin()), outer.begin(), outer.end());
    }
    return chain;
  }

  Id address_of(const Line& access, std::uint32_t shift) {
    const Line& first = line(access.operands[0]);
    if (first.op == spv::OpImageTexelPointer) return add_up(constant(0), first.operands[1], shift);
    if (line(first.type).op != spv::OpTypePointer) return add_up(constant(0), access.operands[1], shift);
    Id sum = constant(0);
    const Ids chain = chain_of(first.result);
    for (std::size_t i = 1; i < chain.size(); ++i) {
      if (line(chain[i]).op != spv::OpConstant) sum = add_up(sum, chain[i], shift);
    }
    return sum;
  }

  void leave(spv::Op ending, Id if_zero) {
    const Id condition = compare(spv::OpIEqual, if_zero);
    guard(module_->lines.insert(at_, Line{ending}), at_, condition);
  }

  // Splits the block, so that the lines from `first` to `end` run only under the condition.
  void guard(Module::Place first, Module::Place end, Id condition) {
    auto& lines = module_->lines;
    auto start = first;
    while (start->op != spv::OpLabel) --start;
    const bool leaves = first->op == spv::OpKill || first->op == spv::OpReturn;
    const Id body = module_->add(first, spv::OpLabel, 0, {}), rest = module_->add(end, spv::OpLabel, 0, {});
    const auto choice = lines.insert(module_->place_of(body),
                                     {{spv::OpSelectionMerge, 0, 0, {rest, spv::SelectionControlMaskNone}},
                                      {spv::OpBranchConditional, 0, 0, {condition, body, rest}}});
    if (!leaves) lines.insert(module_->place_of(rest), {spv::OpBranch, 0, 0, {rest}});
    for (Line& phi : lines) {
      if (phi.op == spv::OpPhi) std::ranges::replace(phi.operands, start->result, rest);
    }
    // A loop's declaration belongs to the block that its end jumps back to.
    const auto loop = std::find_if(end, lines.end(), [](const Line& each) {
      return each.op == spv::OpLoopMerge || each.op == spv::OpLabel;
    });
    if (loop == lines.end() || loop->op != spv::OpLoopMerge) return;
    const Id inside = module_->add(choice, spv::OpLabel, 0, {});
    if (loop->operands[1] == start->result) loop->operands[1] = inside;
    lines.splice(module_->place_of(inside), lines, loop);
    lines.insert(module_->place_of(inside), {spv::OpBranch, 0, 0, {inside}});
  }

  Module* module_;
  Line* entry_;
  Id word_;
  Id unknown_ = 0;    // the variable that zero() is made from
  Module::Place at_;  // before which lines are added
};

}  // namespace

gpu::Spirv cut_down(const gpu::Shader& shader, Cut cut, const Bound& bound) {
  Module module(shader.spirv);
  const Survey survey = cut == Cut::work ? Survey() : survey_of(module, shader);
  Cutter cutter(module, entry_of(module, shader), shader.draws);
  for (const Read& read : survey.reads) {
    if (read.steers) continue;
    if (cut == Cut::memory && !std::ranges::includes(bound.cached, read.places))
      cutter.confine(read.line, std::ranges::includes(bound.repeating, read.places));
    if (cut == Cut::reads) cutter.replace(read.line);
  }
  for (const auto& store : survey.stores) cutter.disarm(store);
  if (cut == Cut::work) cutter.end_at_once(shader.draws);
  if (cut != Cut::work && shader.draws) cutter.discard_outputs();
  try {
    return module.spirv();
  } catch (const InputError& error) {
    throw Obstacle(std::string("it cannot be cut down: ") + error.what());
  }
}

}  // namespace rainbench::bench
