// Follows a shader's values through its calls, variables and branches, to find the reads that decide its
// work: those that reach an index, a loop, or a branch around more than a little arithmetic.
#include "bench/explain/survey.h"

#include <algorithm>
#include <functional>

#include "support/lists.h"

namespace rainbench::bench {
namespace {

using own::Id, own::Line, own::Module;

// A value or a variable in one call of its function, so that a helper does not mix up its callers' values.
using Node = std::pair<std::size_t, Id>;
using Nodes = std::vector<Node>;

// Compilers flatten a branch this short. Outside loops, longer ones may add up to a tenth of the shader.
constexpr std::size_t flattened_operations = 8, most_spare_operations = 64;

bool between(spv::Op op, spv::Op first, spv::Op last) { return op >= first && op <= last; }
bool is_atomic(spv::Op op) { return between(op, spv::OpAtomicLoad, spv::OpAtomicXor); }

struct Branch {
  Node condition;
  Node merge;
  bool looped = false;
  bool dead = false;     // its condition is the constant false
  bool returns = false;  // so it also decides whether the rest of its function runs
  bool heavy = false;    // it holds more than arithmetic
  std::size_t operations = 0;
  std::set<Node> targets;  // of jumps within it, until they are reached: what is left loops or breaks out
};

class Surveyor {
 public:
  Surveyor(Module& module, const gpu::Shader& shader) : module_(&module) {
    std::map<Id, gpu::Slot> slots;
    for (auto line = module.lines.begin(); line->op != spv::OpFunction; ++line) {
      globals_.insert(line->result);
      if (line->op != spv::OpDecorate) continue;
      if (line->operands[1] == spv::DecorationDescriptorSet) slots[line->operands[0]].set = line->operands[2];
      if (line->operands[1] == spv::DecorationBinding) slots[line->operands[0]].binding = line->operands[2];
    }
    for (const auto& [variable, slot] : slots) {
      for (const auto& [place, binding] : shader.bindings) {
        if (binding.slot.text() == slot.text() && binding.kind != gpu::BindingKind::uniform_buffer)
          places_[{0, variable}] = place;
      }
    }
    Call entry{++calls_};
    walk(entry_of(module, shader).operands[1], entry, {});
  }

  Survey conclude() {
    for (const Node& atomic : atomics_) {
      if (used_.contains(atomic)) throw Obstacle("what its atomics return decides its work");
    }
    const std::set<Node> steering = find_steering();
    std::map<Id, Read> reads;
    for (const auto& [node, visit] : visits_) {
      if (visit.after_store && steering.contains(node))
        throw Obstacle("what it stores and reads back decides its work");
      if (visit.fixed) continue;
      Read& read = reads.try_emplace(node.second, Read{module_->place_of(node.second)}).first->second;
      read.places.insert(visit.place);
      read.steers = read.steers || steering.contains(node);
    }
    return {mapped(reads, [](const auto& each) { return each.second; }), stores_};
  }

 private:
  struct Call {
    std::size_t number = 0;
    Node result;
    std::map<Id, Node> arguments;
    Nodes joined;  // the conditions that chose the way into the present block
  };
  struct Visit {
    std::uint32_t place = 0;
    bool fixed = false;  // in a buffer, as a parameter is
    bool looped = false;
    bool after_store = false;
  };

  [[nodiscard]] Node node(const Call& call, Id id) const {
    if (const auto given = call.arguments.find(id); given != call.arguments.end()) return given->second;
    return {globals_.contains(id) ? 0 : call.number, id};
  }
  [[nodiscard]] Node variable_of(Node pointer) const {
    const auto found = variables_.find(pointer);
    return found == variables_.end() ? pointer : found->second;
  }
  [[nodiscard]] std::uint32_t place_of(Node resource) const {
    const auto found = places_.find(variable_of(resource));
    if (found == places_.end()) throw Obstacle("it chooses among images or buffers as it runs");
    return found->second;
  }
  [[nodiscard]] std::optional<Id> storage_class(Id value) const {
    const Line& type = (*module_)[(*module_)[value].type];
    if ((*module_)[value].type == 0 || type.op != spv::OpTypePointer) return std::nullopt;
    return type.operands[0];
  }
  [[nodiscard]] bool in_memory(Node pointer) const {
    const std::optional<Id> kind = storage_class(pointer.second);
    return kind == spv::StorageClassStorageBuffer || kind == spv::StorageClassPhysicalStorageBuffer ||
           kind == spv::StorageClassImage ||
           (kind == spv::StorageClassUniform && places_.contains(variable_of(pointer)));
  }

  [[nodiscard]] bool is_live() const { return std::ranges::none_of(open_, &Branch::dead); }
  void each_live_branch(const std::function<void(Branch&)>& change) {
    if (is_live()) std::ranges::for_each(open_, change);
  }
  void decide(const Nodes& values) {
    if (is_live()) extend(decisive_, values);
  }
  void weigh_down() {
    each_live_branch([](Branch& branch) { branch.heavy = true; });
  }
  void assign(Node target, const Nodes& values) {
    extend(sources_[target], values);
    extend(sources_[target], mapped(open_, &Branch::condition));
  }
  void close_branch(Call& call) {
    call.joined.push_back(open_.back().condition);
    branches_.push_back(std::move(open_.back()));
    open_.pop_back();
  }

  // NOLINTNEXTLINE(misc-no-recursion): SPIR-V's own calls cannot recurse
  void walk(Id function, Call& call, const Nodes& arguments) {
    constexpr std::size_t most_nodes = 1U << 20;
    if (sources_.size() > most_nodes) throw Obstacle("it is too long to follow");
    const own::Words parameters = module_->parameters_of(function);
    for (std::size_t i = 0; i < parameters.size(); ++i) call.arguments[parameters[i]] = arguments[i];
    const std::size_t outer = open_.size();
    for (auto line = module_->place_of(function); line->op != spv::OpFunctionEnd; ++line) {
      const Node result{call.number, line->result};
      const Nodes given = mapped(line->ids, [&](std::size_t at) { return node(call, line->operands[at]); });
      used_.insert(given.begin(), given.end());
      if (line->op == spv::OpFunctionCall) {
        Call inner{++calls_, result};
        walk(line->operands[0], inner, {given.begin() + 1, given.end()});
      } else if (!follow_control(line, call, given)) {
        if (line->result != 0) extend(sources_[result], given);
        if (!given.empty()) follow_data(line, result, given);
      }
    }
    while (open_.size() > outer) close_branch(call);
  }

  // Returns whether the line is of that kind.
  bool follow_control(Module::Place line, Call& call, const Nodes& given) {
    const Node result{call.number, line->result};
    switch (line->op) {
      case spv::OpLabel:
        call.joined.clear();
        loops_.erase(result);
        if (!open_.empty() && open_.back().merge == result && !open_.back().returns) close_branch(call);
        for (Branch& branch : open_) branch.targets.erase(result);
        return true;
      case spv::OpPhi:
        assign(result, given);
        assign(result, call.joined);
        return true;
      case spv::OpLoopMerge:
        loops_.insert(given[0]);
        return true;
      case spv::OpBranch:
      case spv::OpBranchConditional:
      case spv::OpSwitch:
        jump(line, call, given);
        return true;
      case spv::OpReturn:
      case spv::OpReturnValue:
        assign(call.result, given);
        each_live_branch([&](Branch& branch) { branch.returns |= branch.merge.first == call.number; });
        return true;
      case spv::OpKill:
      case spv::OpTerminateInvocation:
      case spv::OpDemoteToHelperInvocation:
      case spv::OpControlBarrier:
        weigh_down();
        return true;
      default:
        return false;
    }
  }

  void jump(Module::Place line, const Call& call, Nodes targets) {
    if (line->op != spv::OpBranch) {
      const Node condition = targets.front();
      targets.erase(targets.begin());
      if (line->op == spv::OpBranchConditional && std::prev(line)->op == spv::OpSelectionMerge) {
        const Node merge = node(call, std::prev(line)->operands[0]);
        open_.push_back({condition, merge, !loops_.empty(),
                         (*module_)[condition.second].op == spv::OpConstantFalse && targets[1] == merge});
      } else {
        decide({condition});
      }
    }
    each_live_branch([&](Branch& branch) {
      for (const Node& target : targets) {
        if (target != branch.merge) branch.targets.insert(target);
      }
    });
  }

  void follow_data(Module::Place line, Node result, const Nodes& given) {
    const spv::Op op = line->op;
    const Node first = given.front();
    if (op == spv::OpAccessChain || op == spv::OpInBoundsAccessChain) {
      variables_[result] = variable_of(first);
      decide({given.begin() + 1, given.end()});
      const auto varies = [](const Node& index) { return index.first != 0; };
      if (varying_.contains(first) || std::any_of(given.begin() + 1, given.end(), varies))
        varying_.insert(result);
    } else if (op == spv::OpSampledImage || op == spv::OpImage || op == spv::OpImageTexelPointer ||
               (op == spv::OpCopyObject && !in_memory(first)) ||
               (op == spv::OpLoad && storage_class(first.second) == spv::StorageClassUniformConstant)) {
      variables_[result] = variable_of(first);
    } else if (between(op, spv::OpImageSampleImplicitLod, spv::OpImageRead)) {
      decide({given.begin() + 2, given.end()});  // its level and offset
      note_read(result, first, false);
    } else if (op == spv::OpLoad) {
      if (in_memory(first)) note_read(result, first, !varying_.contains(first));
    } else if (op == spv::OpImageWrite || (in_memory(first) && (op == spv::OpStore || is_atomic(op)))) {
      note_store(line, first);
      if (line->result != 0) atomics_.push_back(result);
    } else if (op != spv::OpArrayLength) {
      follow_operation(op, given);
    }
  }

  // Whatever takes a pointer may write through it.
  void follow_operation(spv::Op op, const Nodes& given) {
    for (const Node& operand : given) {
      if (in_memory(operand)) throw Obstacle("it uses a buffer in a way that cannot be followed");
      if (storage_class(operand.second)) assign(variable_of(operand), given);
    }
    if (op != spv::OpExtInst && !between(op, spv::OpConvertFToU, spv::OpFwidthCoarse)) return;
    each_live_branch([](Branch& branch) { ++branch.operations; });
    if (is_live()) ++operations_;
  }

  void note_read(Node result, Node resource, bool fixed) {
    const std::uint32_t place = place_of(resource);
    visits_[result] = {place, fixed, !loops_.empty(), written_.contains(place)};
    weigh_down();
  }

  void note_store(Module::Place line, Node resource) {
    const std::uint32_t place = place_of(resource);
    written_.insert(place);
    for (auto& [read, visit] : visits_)
      visit.after_store |= visit.place == place && visit.looped && !loops_.empty();
    if (std::ranges::find(stores_, line) == stores_.end()) stores_.push_back(line);
    weigh_down();
  }

  // All that these come from, but for what is `known`.
  std::set<Node> origins(Nodes open, const std::set<Node>& known) {
    std::set<Node> found;
    while (!open.empty()) {
      const Node next = open.back();
      open.pop_back();
      if (!known.contains(next) && found.insert(next).second) extend(open, sources_[next]);
    }
    return found;
  }

  std::set<Node> find_steering() {
    for (const Branch& branch : branches_) {
      if (branch.heavy || !branch.targets.empty() ||
          (branch.looped && branch.operations > flattened_operations))
        decisive_.push_back(branch.condition);
    }
    std::set<Node> steering = origins(decisive_, {});
    std::size_t spare = std::min(operations_ / 10, most_spare_operations);
    for (const Branch& branch : branches_) {
      if (branch.operations <= flattened_operations) continue;
      std::set<Node> more = origins({branch.condition}, steering);
      const bool by_a_read = std::ranges::any_of(more, [&](const Node& at) { return visits_.contains(at); });
      if (by_a_read && branch.operations <= spare) {
        spare -= branch.operations;
      } else {
        steering.merge(more);
      }
    }
    return steering;
  }

  Module* module_;
  std::set<Id> globals_;
  std::map<Node, std::uint32_t> places_;
  std::size_t calls_ = 0, operations_ = 0;
  std::map<Node, Nodes> sources_;
  std::map<Node, Node> variables_;  // that a pointer or an image comes from
  std::set<Node> used_, varying_, loops_;
  Nodes decisive_, atomics_;
  std::vector<Branch> open_, branches_;
  std::map<Node, Visit> visits_;
  std::set<std::uint32_t> written_;
  std::vector<Module::Place> stores_;
};

}  // namespace

Line& entry_of(Module& module, const gpu::Shader& shader) {
  return module.entry_point(shader.draws ? spv::ExecutionModelFragment : spv::ExecutionModelGLCompute,
                            shader.entry);
}

Survey survey_of(Module& module, const gpu::Shader& shader) { return Surveyor(module, shader).conclude(); }

}  // namespace rainbench::bench
