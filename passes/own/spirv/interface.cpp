#include "passes/own/spirv/interface.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <spirv_cross/spirv_cross.hpp>

#include "kernels/gpu/spirv.h"
#include "passes/own/keys.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using spirv_cross::SPIRType;
using Id = std::uint32_t;

constexpr std::uint32_t largest_block_bytes = 65536;

// What the code does with each variable, which the reflection does not tell.
struct Uses {
  explicit Uses(const gpu::Spirv& spirv) {
    std::map<Id, Id> origin;
    const auto variable_of = [&](Id id) { return origin.contains(id) ? origin[id] : unknown; };
    for (const auto& [op, words] : gpu::instructions_of(spirv)) {
      if (op == spv::OpVariable && words[3] != spv::StorageClassFunction) origin[words[2]] = words[2];
      if (op == spv::OpLoad || op == spv::OpCopyObject)
        taken_whole.insert(origin[words[2]] = variable_of(words[3]));
      if (op == spv::OpCopyMemory) taken_whole.insert(words[2]);
      if (op == spv::OpImageRead) read.insert(variable_of(words[3]));
      if (op == spv::OpImageWrite) written.insert(variable_of(words[1]));
      discards = discards || op == spv::OpKill || op == spv::OpTerminateInvocation ||
                 op == spv::OpDemoteToHelperInvocationEXT;
    }
  }

  static constexpr Id unknown = 0;  // such as a function's parameter
  std::set<Id> taken_whole, read, written;
  bool discards = false;
};

class Reflection {
 public:
  explicit Reflection(const gpu::Spirv& spirv) : module_(spirv), uses_(spirv) {}

  Interface describe(const std::string& entry) {
    choose_entry(entry);
    active_ = module_.get_active_interface_variables();
    const spirv_cross::ShaderResources all = module_.get_shader_resources();
    for (const auto* others :
         {&all.storage_buffers, &all.subpass_inputs, &all.atomic_counters, &all.acceleration_structures}) {
      for (const spirv_cross::Resource& other : *others)
        refuse_if_used(other, "is no image, sampler or uniform block, which is all that a manifest can bind");
    }
    for (const auto& each : all.sampled_images) add_resource(each, Kind::sampled_image);
    for (const auto& each : all.separate_images) add_resource(each, Kind::texture);
    for (const auto& each : all.separate_samplers) add_resource(each, Kind::sampler);
    for (const auto& each : all.storage_images) add_resource(each, Kind::storage_image);
    for (const auto& each : all.uniform_buffers) add_block(each, claim_slot(each));
    for (const auto& each : all.push_constant_buffers) add_block(each, std::nullopt);
    if (result_.draws) {
      check_stage_variables(all);
    } else {
      read_group_size();
    }
    result_.discards = uses_.discards;
    // The constant of kernels/common/target.glsl, unless the manifest has set it.
    for (const auto& [id, number] : module_.get_specialization_constants()) {
      if (number == gpu::target_format_id && module_.get_name(id) == "target_format")
        result_.takes_target_format = module_.get_constant(id).scalar() == 0;
    }
    return std::move(result_);
  }

 private:
  void choose_entry(const std::string& wanted) {
    std::map<std::string, spv::ExecutionModel> entries;
    std::vector<std::string> names;
    for (const auto& [name, model] : module_.get_entry_points_and_stages()) {
      if (model != spv::ExecutionModelGLCompute && model != spv::ExecutionModelFragment) continue;
      entries[names.emplace_back(name)] = model;
    }
    if (names.empty()) throw InputError("it is neither a compute nor a fragment shader");
    if (wanted.empty() && names.size() > 1)
      throw InputError("it has several entry points, so give one as \"entry\": " + join(names, ", "));
    result_.entry = wanted.empty() ? names.front() : wanted;
    if (!entries.contains(result_.entry)) throw_unknown("entry point", wanted, names);
    result_.draws = entries[result_.entry] == spv::ExecutionModelFragment;
    module_.set_entry_point(result_.entry, entries[result_.entry]);
  }

  [[nodiscard]] bool is_used(const spirv_cross::Resource& resource) const {
    return active_.contains(resource.id);
  }

  [[nodiscard]] std::string title_of(const spirv_cross::Resource& resource) const {
    // SPIRV-Cross calls what has no name "_12".
    const bool named =
        !resource.name.empty() && resource.name.find_first_not_of("_0123456789") != std::string::npos;
    if (named) return '\'' + resource.name + '\'';
    return module_.has_decoration(resource.id, spv::DecorationBinding)
               ? "the resource at " + slot_of(resource).text()
               : "one of its variables";
  }

  void refuse_if_used(const spirv_cross::Resource& resource, std::string_view why) const {
    if (is_used(resource)) throw InputError(fmt::format("{} {}", title_of(resource), why));
  }

  [[nodiscard]] Slot slot_of(const spirv_cross::Resource& resource) const {
    return {module_.get_decoration(resource.id, spv::DecorationDescriptorSet),
            module_.get_decoration(resource.id, spv::DecorationBinding)};
  }

  Slot claim_slot(const spirv_cross::Resource& resource) {
    const Slot slot = slot_of(resource);
    if (!module_.get_type(resource.type_id).array.empty())
      refuse_if_used(resource, "is an array of descriptors: declare them one by one");
    if (slot.binding > UINT16_MAX) refuse_if_used(resource, "has a binding above the limit of 65535");
    if (is_used(resource) && !holders_.try_emplace(slot.text(), title_of(resource)).second) {
      throw InputError(
          fmt::format("{} and {} share the binding {}. In HLSL, give each a [[vk::binding(N)]], or compile "
                      "with shifts such as glslc's "
                      "-fhlsl-iomap -ftexture-binding-base 16 -fsampler-binding-base 32 -fuav-binding-base "
                      "48 -fimage-binding-base 48 or DXC's -fvk-t-shift",
                      holders_[slot.text()], title_of(resource), slot.text()));
    }
    return slot;
  }

  void add_resource(const spirv_cross::Resource& found, Kind kind) {
    Resource resource{{module_.get_name(found.id), kind, claim_slot(found)}, is_used(found)};
    if (kind != Kind::sampler) {
      const SPIRType::ImageType& image = module_.get_type(found.type_id).image;
      if (image.dim != spv::Dim2D || image.ms || module_.get_type(image.type).basetype != SPIRType::Float)
        refuse_if_used(found, "is no 2D image of floats with one sample");
      resource.arrayed = image.arrayed;
      resource.read = true;
    }
    if (kind == Kind::storage_image) {
      if (result_.draws) refuse_if_used(found, "is a storage image, which only a compute step can have");
      const auto does = [&](const std::set<Id>& users, spv::Decoration never) {
        return users.contains(found.id) ||
               (users.contains(Uses::unknown) && !module_.has_decoration(found.id, never));
      };
      resource.read = does(uses_.read, spv::DecorationNonReadable);
      resource.written = does(uses_.written, spv::DecorationNonWritable);
      resource.type = found.base_type_id;
    }
    result_.resources.push_back(resource);
  }

  void add_block(const spirv_cross::Resource& found, std::optional<Slot> slot) {
    const SPIRType& type = module_.get_type(found.base_type_id);
    const std::size_t bytes = module_.get_declared_struct_size(type);
    if (bytes > largest_block_bytes)
      return refuse_if_used(found, fmt::format("is over the limit of {} bytes", largest_block_bytes));
    // Push constants come in whole words.
    Block block{slot, static_cast<std::uint32_t>((bytes + 3) / 4 * 4), {}, is_used(found)};
    const auto ranges = module_.get_active_buffer_ranges(found.id);
    for (std::uint32_t index = 0; index < type.member_types.size(); ++index) {
      const bool used = uses_.taken_whole.contains(found.id) ||
                        std::ranges::count(ranges, index, &spirv_cross::BufferRange::index) > 0;
      add_member(block, type, index, {.used = block.used && used}, 0);
    }
    result_.blocks.push_back(std::move(block));
  }

  // The offset of each element, or of the thing itself if it is no array.
  [[nodiscard]] std::vector<std::uint32_t> elements_of(Id type, std::uint32_t start) const {
    std::vector<std::uint32_t> places{start};
    for (; !module_.get_type(type).array.empty(); type = module_.get_type(type).parent_type) {
      const SPIRType& array = module_.get_type(type);
      const std::uint32_t length = array.array_size_literal.back()
                                       ? array.array.back()
                                       : module_.get_constant(array.array.back()).scalar();
      if (std::uint64_t{length} * places.size() > largest_block_bytes)
        throw InputError("an array in a block is too long");
      std::vector<std::uint32_t> inner;
      for (const std::uint32_t place : places) {
        for (std::uint32_t i = 0; i < length; ++i)
          inner.push_back(place + i * module_.get_decoration(type, spv::DecorationArrayStride));
      }
      places = std::move(inner);
    }
    return places;
  }

  void add_member(Block& block, const SPIRType& parent, std::uint32_t index, Member member,
                  std::uint32_t start) const {
    const SPIRType& type = module_.get_type(parent.member_types[index]);
    const std::string& name = module_.get_member_name(parent.self, index);
    member.name = name.empty() ? "" : member.name + name;
    const std::vector<std::uint32_t> places =
        elements_of(parent.member_types[index], start + module_.type_struct_member_offset(parent, index));
    if (type.basetype == SPIRType::Struct) {
      for (std::size_t element = 0; element < places.size(); ++element) {
        const Member within{
            .name = type.array.empty() ? member.name + '.' : fmt::format("{}[{}].", member.name, element),
            .used = member.used};
        for (std::uint32_t i = 0; i < type.member_types.size(); ++i)
          add_member(block, type, i, within, places[element]);
      }
      return;
    }
    member.key = fmt::format("{}+{}", block.slot ? block.slot->text() : "push", places.front());
    member.scalar = scalar_of(type);
    std::uint32_t down = type.width / 8,
                  across = type.columns > 1 ? module_.type_struct_member_matrix_stride(parent, index) : 0;
    if (type.columns > 1 && module_.has_member_decoration(parent.self, index, spv::DecorationRowMajor))
      std::swap(down, across);
    for (const std::uint32_t place : places) {
      for (std::uint32_t i = 0; i < type.columns * type.vecsize; ++i)
        member.offsets.push_back(place + i / type.vecsize * across + i % type.vecsize * down);
    }
    if (std::uint64_t{std::ranges::max(member.offsets)} + type.width / 8 > block.bytes)
      throw InputError("a block's members lie outside it");
    block.members.push_back(std::move(member));
  }

  void check_stage_variables(const spirv_cross::ShaderResources& all) const {
    const auto at_zero = [&](const spirv_cross::Resource& variable, std::uint32_t least, std::uint32_t most) {
      const SPIRType& type = module_.get_type(variable.type_id);
      return module_.get_decoration(variable.id, spv::DecorationLocation) == 0 && type.array.empty() &&
             type.columns == 1 && scalar_of(type).kind == Scalar::Kind::real && type.vecsize >= least &&
             type.vecsize <= most;
    };
    for (const spirv_cross::Resource& input : all.stage_inputs) {
      if (!at_zero(input, 2, 2) || module_.get_type(input.type_id).width != 32)
        refuse_if_used(input, "is an input, and the triangle gives only a vec2 at location 0");
    }
    for (const spirv_cross::Resource& output : all.stage_outputs) {
      if (!at_zero(output, 3, 4))
        refuse_if_used(output, "is an output, and the target takes only a colour at location 0");
    }
  }

  void read_group_size() {
    std::array<spirv_cross::SpecializationConstant, 3> given{};
    module_.get_work_group_size_specialization_constants(given[0], given[1], given[2]);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      result_.group_size[axis] = given[axis].id != 0U
                                     ? module_.get_constant(given[axis].id).scalar()
                                     : module_.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
    }
    if (std::ranges::min(result_.group_size) == 0) throw InputError("its groups are empty");
  }

  spirv_cross::Compiler module_;
  Uses uses_;
  std::unordered_set<spirv_cross::VariableID> active_;
  std::map<std::string, std::string> holders_;  // by slot
  Interface result_;
};

}  // namespace

Interface interface_of(const gpu::Spirv& spirv, const std::string& entry) {
  try {
    return Reflection(spirv).describe(entry);
  } catch (const spirv_cross::CompilerError& error) {
    throw InputError(fmt::format("SPIRV-Cross cannot read it: {}", error.what()));
  }
}

}  // namespace rainbench::own
