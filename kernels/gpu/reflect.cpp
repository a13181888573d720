#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "kernels/gpu/errors.h"
#include "kernels/gpu/shader.h"
#include "kernels/gpu/spirv.h"

namespace rainbench::gpu {
namespace {

// Numbers from the SPIR-V specification, section 3.
enum Op : std::uint32_t {
  op_name = 5,
  op_member_name = 6,
  op_entry_point = 15,
  op_execution_mode = 16,
  op_type_int = 21,
  op_type_float = 22,
  op_type_vector = 23,
  op_type_image = 25,
  op_type_sampled_image = 27,
  op_type_array = 28,
  op_type_struct = 30,
  op_type_pointer = 32,
  op_constant = 43,
  op_spec_constant_false = 49,
  op_spec_constant = 50,
  op_variable = 59,
  op_decorate = 71,
  op_member_decorate = 72,
};
enum Decoration : std::uint32_t {
  spec_id = 1,
  buffer_block = 3,
  array_stride = 6,
  location_number = 30,
  binding_number = 33,
  descriptor_set = 34,
  member_offset = 35,
};
constexpr std::uint32_t vertex_model = 0, fragment_model = 4, compute_model = 5;
constexpr std::uint32_t input_class = 1;
constexpr std::uint32_t local_size_mode = 17;
constexpr std::uint32_t push_constant_class = 9;
constexpr std::uint32_t storage_buffer_class = 12;

using Id = std::uint32_t;
using Operands = std::span<const std::uint32_t>;

std::string literal(Operands words) {
  const std::string_view text(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return std::string(text.substr(0, text.find('\0')));
}

class Module {
 public:
  explicit Module(Operands spirv) {
    for (const auto& [op, words] : instructions_of(spirv)) note(op, words.subspan(1));
    if (!entry_) throw Error("it has no compute, vertex or fragment entry point named main");
    if (model_ != compute_model) group_size_ = {1, 1, 1};
    if (!group_size_) throw Error("it does not give its group size as constants");
  }

  ShaderInterface describe() {
    ShaderInterface shader{
        .draws = model_ != compute_model, .group_size = *group_size_, .footprint = *group_size_};
    if (shader.draws)
      shader.stage = model_ == vertex_model ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_FRAGMENT_BIT;
    for (const auto& [id, definition] : definitions_) {
      const std::optional<std::uint32_t> constant = decoration(id, spec_id);
      if (definition.op == op_variable) {
        add_variable(shader, id, definitions_.at(definition.operands[0]).operands[2], definition.operands[2]);
      } else if (definition.op == op_spec_constant && constant && *constant - first_footprint_id < 2) {
        if (definition.operands[2] == 0) throw Error("its footprint is empty");
        shader.footprint.at(*constant - first_footprint_id) = definition.operands[2];
      }
      shader.takes_short_path |= constant == short_path_id;
      shader.takes_target_format |= constant == target_format_id;
      shader.takes_inset |= constant == inset_id;
      shader.takes_in_place |= constant == in_place_id;
      shader.takes_shelter |= constant == sheltered_id;
    }
    return shader;
  }

 private:
  struct Definition {
    std::uint32_t op;
    Operands operands;
  };
  struct Type {
    std::string name;
    std::uint32_t bytes;
  };

  void note(std::uint32_t op, Operands words) {
    if (op == op_name) names_[words[0]] = literal(words.subspan(1));
    if (op == op_member_name) member_names_[{words[0], words[1]}] = literal(words.subspan(2));
    if (op == op_entry_point && literal(words.subspan(2)) == "main" &&
        (words[0] == compute_model ||
         (!entry_ && (words[0] == vertex_model || words[0] == fragment_model)))) {
      model_ = words[0];
      entry_ = words[1];
    }
    if (op == op_execution_mode && words[0] == entry_ && words[1] == local_size_mode) {
      group_size_ = {words[2], words[3], words[4]};
    }
    if (op == op_decorate) decorations_[{words[0], words[1]}] = words.size() > 2 ? words[2] : 0;
    if (op == op_member_decorate && words[2] == member_offset) offsets_[{words[0], words[1]}] = words[3];
    if (op >= op_type_int && op <= op_type_pointer) definitions_[words[0]] = {op, words};
    if (op == op_constant || op == op_spec_constant_false || op == op_spec_constant || op == op_variable)
      definitions_[words[1]] = {op, words};
  }

  [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, Decoration kind) const {
    const auto found = decorations_.find({id, kind});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
  }

  void add_variable(ShaderInterface& shader, Id id, Id type, std::uint32_t storage_class) {
    if (storage_class == push_constant_class) add_push_constants(shader, type, "", 0);
    if (const std::optional<std::uint32_t> location = decoration(id, location_number))
      shader.locations.insert(fmt::format("{} {}", storage_class == input_class ? "in" : "out", *location));
    const std::optional<std::uint32_t> number = decoration(id, binding_number);
    if (!number) return;
    if (decoration(id, descriptor_set) != 0U)
      throw Error(fmt::format("its binding {} is not in set 0", *number));
    const Definition& pointee = definitions_.at(type);
    ShaderBinding& binding = shader.bindings[*number];
    binding.slot = {0, *number};
    binding.name = names_[id].empty() ? names_[type] : names_[id];
    const auto is_plain_2d = [](Operands image) { return image[2] == 1 && image[4] == 0 && image[5] == 0; };
    if (pointee.op == op_type_struct &&
        (storage_class == storage_buffer_class || decoration(type, buffer_block))) {
      binding.kind = BindingKind::storage_buffer;
    } else if (pointee.op == op_type_sampled_image &&
               is_plain_2d(definitions_.at(pointee.operands[1]).operands)) {
      binding.kind = BindingKind::sampled_image;
    } else if (pointee.op == op_type_image && is_plain_2d(pointee.operands) && pointee.operands[6] == 2) {
      binding.kind = BindingKind::storage_image;
      if (pointee.operands[7] == 0) shader.formatless.push_back(*number);
    } else {
      throw Error(fmt::format("its binding {} is no storage buffer, image2D or sampler2D", *number));
    }
  }

  void add_push_constants(ShaderInterface& shader, Id block, const std::string& prefix, std::uint32_t start) {
    const Operands members = definitions_.at(block).operands.subspan(1);
    for (std::uint32_t i = 0; i < members.size(); ++i) {
      const std::string name = prefix + member_names_[{block, i}];
      const std::uint32_t offset = start + offsets_[{block, i}];
      if (definitions_.at(members[i]).op == op_type_struct) {
        add_push_constants(shader, members[i], name + ".", offset);
        continue;
      }
      const Type type = type_of(members[i]);
      shader.push_constants.push_back({name, type.name, offset});
      shader.push_bytes = std::max(shader.push_bytes, offset + type.bytes);
    }
  }

  [[nodiscard]] Type type_of(Id id) const {
    const auto& [op, words] = definitions_.at(id);
    if (op == op_type_float) return {"float", words[1] / 8};
    if (op == op_type_int) return {words[2] != 0 ? "int" : "uint", words[1] / 8};
    if (op == op_type_vector) {
      const Type part = type_of(words[1]);
      return {fmt::format("{}vec{}", part.name == "float" ? "" : part.name.substr(0, 1), words[2]),
              part.bytes * words[2]};
    }
    if (op == op_type_array && definitions_.contains(words[2])) {
      const Type part = type_of(words[1]);
      const std::uint32_t length = definitions_.at(words[2]).operands[2];
      return {fmt::format("{}[{}]", part.name, length),
              (length - 1) * decoration(id, array_stride).value_or(part.bytes) + part.bytes};
    }
    throw Error("its push constants hold a type other than scalars, vectors and arrays of them");
  }

  std::optional<Id> entry_;
  std::uint32_t model_ = compute_model;
  std::optional<std::array<std::uint32_t, 3>> group_size_;
  std::map<Id, Definition> definitions_;
  std::map<Id, std::string> names_;
  std::map<std::pair<Id, std::uint32_t>, std::string> member_names_;
  std::map<std::pair<Id, std::uint32_t>, std::uint32_t> decorations_;
  std::map<std::pair<Id, std::uint32_t>, std::uint32_t> offsets_;
};

}  // namespace

ShaderInterface reflect(std::span<const std::uint32_t> spirv) { return Module(spirv).describe(); }

}  // namespace rainbench::gpu
