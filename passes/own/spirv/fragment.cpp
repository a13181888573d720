#include "passes/own/spirv/fragment.h"

#include <algorithm>

namespace rainbench::own {
namespace {

using Place = Module::Place;

bool points_into(const Line& line) {
  return line.op == spv::OpAccessChain || line.op == spv::OpInBoundsAccessChain ||
         line.op == spv::OpCopyObject;
}

// Where the code writes its colour. Compilers pass an `out` parameter through variables of their own, and
// copy those whether or not they were written, so it is the writes to them that count. An optimiser turns
// them into a choice among values, of which one is undefined, and there it is the other choices that count.
class ColourWrites {
 public:
  ColourWrites(const Module& module, Id entry, Id colour)
      : holders{colour}, module_(&module), code_(module.code_of(entry)) {
    for (std::size_t known = 0; known != holders.size();) {
      known = holders.size();
      for (const Place& line : code_) follow(*line);
    }
    for (const Place& line : code_) {
      if (line->op == spv::OpStore && holders.contains(line->operands[0]) && find_gaps(line->operands[1]))
        uncertain_.insert(line->operands[1]);
    }
    std::ranges::copy_if(code_, std::back_inserter(places), [&](Place line) { return writes(*line); });
  }

  // Whether every way through the function writes.
  bool always(Id function) {
    if (const auto known = always_.find(function); known != always_.end()) return known->second;
    auto line = module_->place_of(function);
    std::map<Id, Words> onward;  // from each block that does not write; 0 stands for a return
    Words open;
    for (Id block = 0; (++line)->op != spv::OpFunctionEnd;) {
      if (line->op == spv::OpLabel) block = line->result;
      if (open.empty() && block != 0) open = {block};
      if (writes(*line) || (line->op == spv::OpFunctionCall && always(line->operands[0]))) block = 0;
      if (block == 0) continue;
      if (line->op == spv::OpReturn || line->op == spv::OpReturnValue) onward[block] = {0};
      if (line->op != spv::OpBranch && line->op != spv::OpBranchConditional && line->op != spv::OpSwitch)
        continue;
      for (const std::size_t index : line->ids) onward[block].push_back(line->operands[index]);
    }
    std::set<Id> reached;
    for (std::size_t next = 0; next < open.size(); ++next) {
      const Id block = open[next];
      if (reached.insert(block).second) open.insert(open.end(), onward[block].begin(), onward[block].end());
    }
    return always_[function] = !reached.contains(0);
  }

  // Whether it writes single channels, or reads what it may not have written.
  [[nodiscard]] bool in_parts() const {
    std::set<Id> loads;
    for (const Place& line : code_) {
      if (points_into(*line) && holders.contains(line->result)) return true;
      if (line->op == spv::OpLoad && holders.contains(line->operands[0])) loads.insert(line->result);
      if (line->op == spv::OpStore && copied_by(*line) != 0) loads.erase(line->operands[1]);
    }
    return !loads.empty();
  }

  std::set<Id> holders;  // the pointers to the colour, to its parts, and to what is copied into it
  std::vector<Place> places;
  std::vector<Id*> undefined;  // the operands where the colour, or what is left of it, is that

 private:
  // The variable that a store copies whole; 0 if it stores anything else.
  [[nodiscard]] Id copied_by(const Line& store) const {
    const Line& value = (*module_)[store.operands[1]];
    if (value.op != spv::OpLoad || points_into((*module_)[store.operands[0]])) return 0;
    const Line& source = (*module_)[value.operands[0]];
    return source.op == spv::OpVariable && source.operands == Words{spv::StorageClassFunction} ? source.result
                                                                                               : 0;
  }

  // Whether the value may be wholly undefined. If so, notes the blocks that give it another.
  bool find_gaps(Id value) {
    Line& line = (*module_)[value];
    if (line.op != spv::OpPhi && line.op != spv::OpCompositeInsert) return line.op == spv::OpUndef;
    if (const auto [known, is_new] = gaps_.try_emplace(value, true); !is_new) return known->second;
    const bool choice = line.op == spv::OpPhi;
    Words writing;
    for (std::size_t i = choice ? 0 : 1; i < (choice ? line.operands.size() : 2); i += 2) {
      if ((*module_)[line.operands[i]].op == spv::OpUndef) undefined.push_back(&line.operands[i]);
      if (!find_gaps(line.operands[i]) && choice) writing.push_back(line.operands[i + 1]);
    }
    writing_blocks_.insert(writing.begin(), writing.end());
    return gaps_[value] = choice && 2 * writing.size() < line.operands.size();
  }

  void follow(const Line& line) {
    const Words& operands = line.operands;
    if (points_into(line) && holders.contains(operands[0])) holders.insert(line.result);
    if (line.op == spv::OpStore && holders.contains(operands[0]) && copied_by(line) != 0)
      holders.insert(copied_by(line));
    for (std::size_t i = 1; line.op == spv::OpFunctionCall && i < operands.size(); ++i) {
      if (holders.contains(operands[i])) holders.insert(module_->parameters_of(operands[0])[i - 1]);
    }
  }

  [[nodiscard]] bool writes(const Line& line) const {
    if (line.op == spv::OpLabel) return writing_blocks_.contains(line.result);
    if (line.op == spv::OpStore)
      return holders.contains(line.operands[0]) && copied_by(line) == 0 &&
             !uncertain_.contains(line.operands[1]);
    if (line.op == spv::OpCopyMemory) return holders.contains(line.operands[0]);
    return line.op == spv::OpExtInst && holders.contains(line.operands.back());  // modf() and frexp()
  }

  const Module* module_;
  std::vector<Place> code_;
  std::map<Id, bool> gaps_;
  std::set<Id> uncertain_;
  std::set<Id> writing_blocks_;
  std::map<Id, bool> always_;
};

// An entry point lists its inputs and outputs, and from SPIR-V 1.4 all the globals that it uses.
void list_private(const Module& module, Line& entry, Id variable) {
  constexpr std::uint32_t spirv_1_4 = 0x10400;
  if (module.version() >= spirv_1_4) entry.operands.push_back(variable);
}

// The colour becomes a private variable. A new entry point runs the old, and stores all four channels of it.
void wrap(Module& module, Line& entry, Id colour, const ColourWrites& writes,
          std::optional<Unwritten> unwritten) {
  for (const Id holder : writes.holders) {
    Line& line = module[holder];
    const Id held = module.value_type(holder).result;
    if (line.op == spv::OpVariable && line.operands.size() == 1)
      line.operands.push_back(module.opaque_black(held));
    if (module[line.type].operands[0] == spv::StorageClassOutput)
      line.type = module.global(spv::OpTypePointer, 0, {spv::StorageClassPrivate, held});
  }
  module[colour].operands[0] = spv::StorageClassPrivate;
  module.declare_last(colour);
  unlist(entry, colour);
  list_private(module, entry, colour);

  const auto end = module.lines.end();
  const Line& old = module[entry.operands[1]];
  entry.operands[1] =
      module.add(end, spv::OpFunction, old.type, {spv::FunctionControlMaskNone, old.operands[1]});
  module.add(end, spv::OpLabel, 0, {});
  module.add(end, spv::OpFunctionCall, old.type, {old.result});
  std::vector<Place> stores;  // to the output, which is declared last
  if (unwritten) {
    const Id boolean = module.global(spv::OpTypeBool, 0, {}),
             yes = module.global(spv::OpConstantTrue, boolean, {});
    const Id pointer = module.global(spv::OpTypePointer, 0, {spv::StorageClassPrivate, boolean});
    const Id no = module.global(spv::OpConstantFalse, boolean, {});
    const Id written = module.global(spv::OpVariable, pointer, {spv::StorageClassPrivate, no});
    list_private(module, entry, written);
    for (Place line : writes.places) {
      while (line->op == spv::OpLabel || line->op == spv::OpPhi || line->op == spv::OpVariable ||
             line->op == spv::OpLine)
        ++line;
      module.lines.insert(line, {spv::OpStore, 0, 0, {written, yes}});
    }
    const Id was_written = module.add(end, spv::OpLoad, boolean, {written});
    const Id leave = module.add(end, spv::OpLabel, 0, {});
    const auto branch = std::prev(end);
    if (unwritten == Unwritten::not_a_number) {
      const Line& type = module.value_type(colour);
      const Id scalar = type.op == spv::OpTypeVector ? type.operands[0] : type.result;
      const Id nan =
          module.global(spv::OpConstant, scalar, {module[scalar].operands[0] == 32 ? 0x7fc00000U : 0x7e00U});
      const Id all = module.global(spv::OpConstantComposite, module.global(spv::OpTypeVector, 0, {scalar, 4}),
                                   Words(4, nan));
      stores.push_back(module.lines.insert(end, {spv::OpStore, 0, 0, {0, all}}));
    }
    module.lines.push_back({unwritten == Unwritten::left ? spv::OpKill : spv::OpReturn});
    const Id store = module.add(end, spv::OpLabel, 0, {});
    module.lines.insert(branch, {{spv::OpSelectionMerge, 0, 0, {store, spv::SelectionControlMaskNone}},
                                 {spv::OpBranchConditional, 0, 0, {was_written, store, leave}}});
  }
  const Id value =
      module.widened(end, module.add(end, spv::OpLoad, module.value_type(colour).result, {colour}));
  const Id pointer = module.global(spv::OpTypePointer, 0, {spv::StorageClassOutput, module[value].type});
  const Id output = module.global(spv::OpVariable, pointer, {spv::StorageClassOutput});
  entry.operands.push_back(output);
  for (const Place& store : stores) store->operands[0] = output;
  module.lines.insert(end, {{spv::OpStore, 0, 0, {output, value}}, {spv::OpReturn}, {spv::OpFunctionEnd}});
  for (Line& line : module.lines) {
    if (line.op == spv::OpDecorate && line.operands[0] == colour) line.operands[0] = output;
    if ((line.op == spv::OpExecutionMode || line.op == spv::OpExecutionModeId) &&
        line.operands[0] == old.result)
      line.operands[0] = entry.operands[1];
  }
}

}  // namespace

bool fit_fragment(Module& module, const Interface& interface, Unwritten unwritten) {
  Line& entry = module.entry_point(interface.stage, interface.entry);
  for (Line& line : module.lines) {
    if (line.op == spv::OpDecorate && line.operands[0] == interface.coordinates &&
        (line.operands[1] == spv::DecorationLocation || line.operands[1] == spv::DecorationComponent))
      line.operands[2] = 0;
  }
  const bool discards = std::ranges::any_of(module.code_of(entry.operands[1]), [](Place line) {
    return line->op == spv::OpKill || line->op == spv::OpTerminateInvocation ||
           line->op == spv::OpDemoteToHelperInvocationEXT;
  });
  ColourWrites writes(module, entry.operands[1], interface.colour);
  const bool may_not_write =
      module[interface.colour].operands.size() == 1 && !writes.always(entry.operands[1]);
  for (Id* operand : writes.undefined) *operand = module.opaque_black(module[*operand].type);
  const Line& type = module.value_type(interface.colour);
  if (may_not_write || writes.in_parts() || type.op != spv::OpTypeVector || type.operands[1] < 4)
    wrap(module, entry, interface.colour, writes, may_not_write ? std::optional(unwritten) : std::nullopt);
  return discards || may_not_write;
}

}  // namespace rainbench::own
