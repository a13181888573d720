#include "passes/own/spirv/interface.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <spirv_cross/spirv_cross.hpp>

#include "kernels/gpu/spirv.h"
#include "passes/own/manifest/keys.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using spirv_cross::SPIRType;
constexpr std::uint32_t largest_block_bytes = 65536;

class Reflection : spirv_cross::Compiler {
 public:
  Reflection(const gpu::Spirv& spirv, Part part, const Interface& beside)
      : Compiler(spirv), module_(spirv), part_(part) {
    for (const Resource& resource : beside.resources) claimed_.insert(resource.slot.text());
    for (const Block& block : beside.blocks) claimed_.insert(block.slot ? block.slot->text() : "");
  }

  Interface describe(const std::string& entry) {
    choose_entry(entry);
    uses_ = uses_in(module_, module_.entry_point(result_.stage, result_.entry).operands[1]);
    result_.has_atomics = std::ranges::any_of(uses_, [](const auto& use) { return use.second.atomic; });
    active_ = get_active_interface_variables();
    const spirv_cross::ShaderResources all = get_shader_resources();
    for (const auto& [others, what] : {std::pair(&all.subpass_inputs, "an input attachment"),
                                       {&all.acceleration_structures, "an acceleration structure"}}) {
      for (const spirv_cross::Resource& other : *others)
        refuse_if_used(other, fmt::format("is {}, which a manifest cannot bind", what));
    }
    for (const auto& each : all.sampled_images) add_resource(each, Kind::sampled_image);
    for (const auto& each : all.separate_images) add_resource(each, Kind::texture);
    for (const auto& each : all.separate_samplers) add_resource(each, Kind::sampler);
    for (const auto& each : all.storage_images) add_resource(each, Kind::storage_image);
    for (const auto& each : all.storage_buffers) add_buffer(each);
    for (const auto& each : all.uniform_buffers) add_block(each, claim_slot(each));
    for (const auto& each : all.push_constant_buffers) add_block(each, std::nullopt);
    if (result_.draws) {
      read_inputs(all);
      read_outputs(all);
    } else {
      read_group_size();
    }
    if (!refusals_.empty()) throw InputError(join(refusals_, "; "));
    // The constant of kernels/common/target.glsl, unless the manifest has set it.
    for (const auto& [id, number] : get_specialization_constants()) {
      if (number == gpu::target_format_id && get_name(id) == "target_format")
        result_.takes_target_format = get_constant(id).scalar() == 0;
    }
    return std::move(result_);
  }

 private:
  void choose_entry(const std::string& wanted) {
    std::map<std::string, spv::ExecutionModel> entries;
    std::vector<std::string> names;
    for (const auto& [name, model] : get_entry_points_and_stages()) {
      const bool fits = part_ == Part::vertex
                            ? model == spv::ExecutionModelVertex
                            : model == spv::ExecutionModelFragment ||
                                  (model == spv::ExecutionModelGLCompute && part_ == Part::whole);
      if (fits) entries[names.emplace_back(name)] = model;
    }
    if (names.empty()) {
      throw InputError(
          std::array{R"(it is neither a compute nor a fragment shader; give a vertex shader as "vertex")",
                     "it is no vertex shader", R"(it is no fragment shader, which "vertex" needs)"}
              .at(static_cast<std::size_t>(part_)));
    }
    if (wanted.empty() && names.size() > 1) {
      throw InputError(fmt::format(R"(it has several entry points, so give one as "{}": {})",
                                   part_ == Part::vertex ? "vertex_entry" : "entry", join(names, ", ")));
    }
    result_.entry = wanted.empty() ? names.front() : wanted;
    if (!entries.contains(result_.entry)) throw_unknown("entry point", wanted, names);
    result_.stage = entries[result_.entry];
    result_.draws = result_.stage != spv::ExecutionModelGLCompute;
    set_entry_point(result_.entry, entries[result_.entry]);
  }

  [[nodiscard]] bool is_used(const spirv_cross::Resource& resource) const {
    return active_.contains(resource.id);
  }

  [[nodiscard]] std::string title_of(const spirv_cross::Resource& resource) const {
    // SPIRV-Cross calls what has no name "_12".
    const bool named =
        !resource.name.empty() && resource.name.find_first_not_of("_0123456789") != std::string::npos;
    if (named) return '\'' + resource.name + '\'';
    return has_decoration(resource.id, spv::DecorationBinding) ? "the resource at " + slot_of(resource).text()
                                                               : "one of its variables";
  }

  void refuse_if_used(const spirv_cross::Resource& resource, std::string_view why) {
    if (is_used(resource)) refusals_.push_back(fmt::format("{} {}", title_of(resource), why));
  }

  [[nodiscard]] Slot slot_of(const spirv_cross::Resource& resource) const {
    return {get_decoration(resource.id, spv::DecorationDescriptorSet),
            get_decoration(resource.id, spv::DecorationBinding)};
  }

  // HLSL numbers its t, s, u and b registers apart, so one that finds its slot taken gets a free one.
  Slot claim_slot(const spirv_cross::Resource& resource) {
    Slot slot = slot_of(resource);
    if (!get_type(resource.type_id).array.empty())
      refuse_if_used(resource, "is an array of descriptors: declare them one by one");
    if (slot.binding > UINT16_MAX) refuse_if_used(resource, "has a binding above the limit of 65535");
    while (is_used(resource) && !claimed_.insert(slot.text()).second) ++slot.binding;
    return slot;
  }

  Resource resource_of(const spirv_cross::Resource& found, Kind kind) {
    return {{get_name(found.id), kind, claim_slot(found)},
            uses_[found.id],
            slot_of(found),
            found.id,
            found.base_type_id,
            is_used(found)};
  }

  void add_buffer(const spirv_cross::Resource& found) {
    Resource& buffer = result_.resources.emplace_back(resource_of(found, Kind::storage_buffer));
    const SPIRType& type = get_type(found.base_type_id);
    buffer.block_name = get_name(found.base_type_id);
    if (buffer.name.empty()) buffer.name = buffer.block_name;
    buffer.fixed_bytes = get_declared_struct_size(type);
    buffer.stride =
        static_cast<std::uint32_t>(get_declared_struct_size_runtime_array(type, 1) - buffer.fixed_bytes);
  }

  void add_resource(const spirv_cross::Resource& found, Kind kind) {
    Resource resource = resource_of(found, kind);
    if (kind != Kind::sampler) {
      const SPIRType::ImageType& image = get_type(found.type_id).image;
      if (image.dim != spv::Dim2D || image.ms || get_type(image.type).basetype != SPIRType::Float)
        refuse_if_used(found, "is no 2D image of floats with one sample");
      if (resource.compared)
        refuse_if_used(found,
                       "is read with a depth comparison, which no sampler here makes: compare in the shader");
      if (resource.atomic) refuse_if_used(found, "is changed by atomics, which no image here takes");
      resource.arrayed = image.arrayed;
      resource.read = resource.read || kind != Kind::storage_image;
    }
    if (kind == Kind::storage_image && result_.draws)
      refuse_if_used(found, "is a storage image, which only a compute step can have");
    result_.resources.push_back(resource);
  }

  void add_block(const spirv_cross::Resource& found, std::optional<Slot> slot) {
    const SPIRType& type = get_type(found.base_type_id);
    const std::size_t bytes = get_declared_struct_size(type);
    if (bytes > largest_block_bytes)
      return refuse_if_used(found, fmt::format("is over the limit of {} bytes", largest_block_bytes));
    // Push constants come in whole words.
    Block block{slot, static_cast<std::uint32_t>((bytes + 3) / 4 * 4), {}, is_used(found), found.id};
    const auto ranges = get_active_buffer_ranges(found.id);
    for (std::uint32_t index = 0; index < type.member_types.size(); ++index) {
      const bool used =
          uses_[found.id].whole || std::ranges::count(ranges, index, &spirv_cross::BufferRange::index) > 0;
      const std::string place = slot ? slot_of(found).text() : "push";
      add_member(block, type, index, {.key = place, .used = block.used && used}, 0);
    }
    result_.blocks.push_back(std::move(block));
  }

  // The offset of each element, or of the thing itself if it is no array.
  [[nodiscard]] std::vector<std::uint32_t> elements_of(Id type, std::uint32_t start) const {
    std::vector<std::uint32_t> places{start};
    for (; !get_type(type).array.empty(); type = get_type(type).parent_type) {
      const SPIRType& array = get_type(type);
      const std::uint32_t length =
          array.array_size_literal.back() ? array.array.back() : evaluate_constant_u32(array.array.back());
      if (std::uint64_t{length} * places.size() > largest_block_bytes)
        throw InputError("an array in a block is too long");
      std::vector<std::uint32_t> inner;
      for (const std::uint32_t place : places) {
        for (std::uint32_t i = 0; i < length; ++i)
          inner.push_back(place + i * get_decoration(type, spv::DecorationArrayStride));
      }
      places = std::move(inner);
    }
    return places;
  }

  void add_member(Block& block, const SPIRType& parent, std::uint32_t index, Member member,
                  std::uint32_t start) const {
    const SPIRType& type = get_type(parent.member_types[index]);
    const std::string& name = get_member_name(parent.self, index);
    // Slang wraps an array or a matrix in a struct of its own.
    const std::string& holder = get_name(parent.self);
    const bool wrapped = holder.starts_with("_Array_") || holder.starts_with("_MatrixStorage_");
    member.name = name.empty() || (wrapped && member.name.empty()) ? ""
                  : wrapped ? member.name.substr(0, member.name.size() - 1)
                            : member.name + name;
    const std::vector<std::uint32_t> places =
        elements_of(parent.member_types[index], start + type_struct_member_offset(parent, index));
    if (type.basetype == SPIRType::Struct) {
      for (std::size_t element = 0; element < places.size(); ++element) {
        const Member within{
            .name = type.array.empty() ? member.name + '.' : fmt::format("{}[{}].", member.name, element),
            .key = member.key,
            .used = member.used};
        for (std::uint32_t i = 0; i < type.member_types.size(); ++i)
          add_member(block, type, i, within, places[element]);
      }
      return;
    }
    member.key = fmt::format("{}+{}", member.key, places.front());
    member.scalar = scalar_of(type);
    std::uint32_t down = type.width / 8,
                  across = type.columns > 1 ? type_struct_member_matrix_stride(parent, index) : 0;
    if (type.columns > 1 && has_member_decoration(parent.self, index, spv::DecorationRowMajor))
      std::swap(down, across);
    for (const std::uint32_t place : places) {
      for (std::uint32_t i = 0; i < type.columns * type.vecsize; ++i)
        member.offsets.push_back(place + i / type.vecsize * across + i % type.vecsize * down);
    }
    if (std::uint64_t{std::ranges::max(member.offsets)} + type.width / 8 > block.bytes)
      throw InputError("a block's members lie outside it");
    block.members.push_back(std::move(member));
  }

  [[nodiscard]] std::uint32_t floats_in(const spirv_cross::Resource& variable) const {
    const SPIRType& type = get_type(variable.type_id);
    const bool real = type.basetype == SPIRType::Float || type.basetype == SPIRType::Half;
    return real && type.array.empty() && type.columns == 1 ? type.vecsize : 0;
  }

  // Gives the location after the last that it takes.
  std::uint32_t add_varyings(std::vector<Varying>& list, const SPIRType& type, Varying varying) const {
    constexpr std::uint64_t most_locations = 64;
    std::uint64_t repeats = type.columns;
    for (std::size_t axis = 0; axis < type.array.size(); ++axis)
      repeats = std::min(repeats * (type.array_size_literal[axis] ? type.array[axis]
                                                                  : evaluate_constant_u32(type.array[axis])),
                         most_locations);
    for (; repeats > 0; --repeats) {
      if (list.size() == most_locations)
        throw InputError(fmt::format("its inputs or outputs take over {} locations", most_locations));
      for (std::uint32_t index = 0; index < type.member_types.size(); ++index) {
        if (has_member_decoration(type.self, index, spv::DecorationLocation))
          varying.location = get_member_decoration(type.self, index, spv::DecorationLocation);
        varying.location = add_varyings(list, get_type(type.member_types[index]), varying);
      }
      if (type.member_types.empty())
        list.push_back({varying.name, varying.location++, scalar_of(type), type.vecsize, varying.id});
    }
    return varying.location;
  }

  void add_varyings(std::vector<Varying>& list, const spirv_cross::Resource& variable) const {
    add_varyings(list, get_type(variable.type_id),
                 {.name = get_name(variable.id),
                  .location = get_decoration(variable.id, spv::DecorationLocation),
                  .id = variable.id});
  }

  void read_inputs(const spirv_cross::ShaderResources& all) {
    for (const spirv_cross::Resource& input : all.stage_inputs) {
      if (!is_used(input)) {
        result_.idle.push_back(input.id);
        result_.idle_keys.insert(
            result_.idle_keys.end(),
            {input.name, std::to_string(get_decoration(input.id, spv::DecorationLocation))});
      } else if (part_ != Part::whole) {
        add_varyings(result_.inputs, input);
      } else if (floats_in(input) > 2 && to_lower(input.name).find("col") != std::string::npos) {
        refuse_if_used(input,
                       R"(is named as a colour, and without "vertex" the only input is the coordinates)");
      } else if (result_.coordinates == 0 && floats_in(input) >= 2 && get_type(input.type_id).width == 32) {
        result_.coordinates = input.id;
        result_.coordinate_count = floats_in(input);
      } else {
        refuse_if_used(
            input,
            R"(is an input, and without "vertex" there is only one, the coordinates as a vec2 to vec4)");
      }
    }
  }

  void read_outputs(const spirv_cross::ShaderResources& all) {
    if (part_ == Part::vertex) {
      for (const spirv_cross::Resource& output : all.stage_outputs) add_varyings(result_.outputs, output);
      update_active_builtins();
      result_.sets_point_size = has_active_builtin(spv::BuiltInPointSize, spv::StorageClassOutput);
      result_.reads_first_index =
          std::ranges::count(get_declared_capabilities(), spv::CapabilityDrawParameters) > 0;
      return;
    }
    for (const spirv_cross::Resource& output : all.stage_outputs) {
      if (!is_used(output)) {
        result_.idle.push_back(output.id);
      } else if (result_.colour == 0 && floats_in(output) > 0 &&
                 get_decoration(output.id, spv::DecorationLocation) == 0 &&
                 get_decoration(output.id, spv::DecorationComponent) == 0) {
        result_.colour = output.id;
      } else {
        refuse_if_used(output, "is an output, and the target takes only one, a colour at location 0");
      }
    }
    if (result_.colour == 0 && refusals_.empty()) refusals_.emplace_back("it writes no colour");
  }

  void read_group_size() {
    std::array<spirv_cross::SpecializationConstant, 3> given{};
    get_work_group_size_specialization_constants(given[0], given[1], given[2]);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      result_.group_size[axis] = given[axis].id != 0U
                                     ? get_constant(given[axis].id).scalar()
                                     : get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
    }
    if (std::ranges::min(result_.group_size) == 0) throw InputError("its groups are empty");
  }

  Module module_;
  Part part_;
  std::map<Id, Use> uses_;
  std::unordered_set<spirv_cross::VariableID> active_;
  std::set<std::string> claimed_;  // slots
  std::vector<std::string> refusals_;
  Interface result_;
};

}  // namespace

Interface interface_of(const gpu::Spirv& spirv, const std::string& entry, Part part,
                       const Interface& beside) {
  try {
    return Reflection(spirv, part, beside).describe(entry);
  } catch (const spirv_cross::CompilerError& error) {
    throw InputError(fmt::format("SPIRV-Cross cannot read it: {}", error.what()));
  }
}

bool has_only_vertex_shaders(const gpu::Spirv& spirv) {
  return std::ranges::none_of(gpu::instructions_of(spirv), [](const gpu::Instruction& each) {
    return each.op == spv::OpEntryPoint && each.words[1] != spv::ExecutionModelVertex;
  });
}

void apply_slots(Module& module, const Interface& interface) {
  std::map<Id, std::uint32_t> bindings;
  for (const Resource& resource : interface.resources) bindings[resource.id] = resource.slot.binding;
  for (const Block& block : interface.blocks) bindings[block.id] = block.slot.value_or(Slot{}).binding;
  for (Line& line : module.lines) {
    if (line.op == spv::OpDecorate && line.operands[1] == spv::DecorationBinding &&
        bindings.contains(line.operands[0]))
      line.operands[2] = bindings[line.operands[0]];
  }
  for (const Id variable : interface.idle)
    unlist(module.entry_point(interface.stage, interface.entry), variable);
  // A device may have no stores while it draws, and then wants that promised.
  const auto annotations = std::ranges::find(module.lines, spv::OpDecorate, &Line::op);
  for (const Resource& resource : interface.resources) {
    const Words promise{resource.id, spv::DecorationNonWritable};
    const auto is_promise = [&](const Line& line) {
      return line.op == spv::OpDecorate && line.operands == promise;
    };
    if (interface.draws && resource.kind == Kind::storage_buffer && !resource.written &&
        std::ranges::none_of(module.lines, is_promise))
      module.lines.insert(annotations, {spv::OpDecorate, 0, 0, promise});
  }
}

}  // namespace rainbench::own
