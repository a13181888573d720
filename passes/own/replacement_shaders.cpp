#include "passes/own/replacement_shaders.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/gpu/errors.h"
#include "passes/own/spirv/rewrite.h"
#include "passes/own/spirv/uses.h"
#include "passes/own/spirv/validate.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench {
namespace {

// Names are free, and so is leaving out a binding that the shader does not need.
void check_interface(const gpu::ShaderInterface& given, const gpu::ShaderInterface& wanted) {
  if (given.stage != wanted.stage || given.locations != wanted.locations)
    throw InputError("it has the wrong interface: its stage, inputs and outputs must be those of ours");
  for (const auto& [number, binding] : given.bindings) {
    const auto ours = wanted.bindings.find(number);
    if (ours == wanted.bindings.end())
      throw InputError(fmt::format("it has the wrong interface: there is no binding {}", number));
    if (ours->second.kind != binding.kind) {
      throw InputError(fmt::format("it has the wrong interface: binding {} ({}) must be a {}, not a {}",
                                   number, ours->second.name, to_string(ours->second.kind),
                                   to_string(binding.kind)));
    }
  }
  if (given.push_bytes != wanted.push_bytes) {
    throw InputError(fmt::format("it has the wrong interface: its push constants must be {} bytes, not {}",
                                 wanted.push_bytes, given.push_bytes));
  }
  for (const gpu::PushConstant& member : given.push_constants) {
    const auto ours = std::ranges::find(wanted.push_constants, member.offset, &gpu::PushConstant::offset);
    if (ours == wanted.push_constants.end() || ours->type != member.type) {
      throw InputError(
          fmt::format("it has the wrong interface: there is no push constant of type {} at offset {} ({})",
                      member.type, member.offset, member.name));
    }
  }
}

// An optimiser drops a shader's names, and with them its footprint, which no code reads.
void check_footprint(const gpu::ShaderInterface& given, const gpu::ShaderInterface& wanted) {
  const bool nameless = std::ranges::all_of(
      given.push_constants, [](const gpu::PushConstant& member) { return member.name.empty(); });
  if (nameless && given.group_size == wanted.group_size && given.footprint == given.group_size &&
      wanted.footprint != wanted.group_size) {
    throw InputError("its FOOTPRINT has been stripped: compile it without -O");
  }
}

// The host sets these constants, and a shader that ignored one would draw wrong.
void check_constants(const gpu::ShaderInterface& given, const gpu::ShaderInterface& wanted) {
  if (wanted.takes_target_format && !given.takes_target_format)
    throw InputError("it cannot encode srgb8: store through encoded() of common/target.glsl");
  if (wanted.takes_inset && !given.takes_inset)
    throw InputError("it cannot draw a frame smaller than its images: sample through common/inset.glsl");
}

// The host gives frames a sampler in texel coordinates, and only textures one that repeats.
void check_images(own::Module& module, const gpu::ShaderInterface& given, const std::string& name) {
  const gpu::ShaderInterface wanted = gpu::reflect(gpu::embedded_spirv(name));
  const spv::ExecutionModel stage = given.stage == VK_SHADER_STAGE_VERTEX_BIT ? spv::ExecutionModelVertex
                                    : given.stage == VK_SHADER_STAGE_FRAGMENT_BIT
                                        ? spv::ExecutionModelFragment
                                        : spv::ExecutionModelGLCompute;
  std::map<own::Id, own::Use> uses = own::uses_in(module, module.entry_point(stage, given.entry).operands[1]);
  for (const own::Line& line : module.lines) {
    if (line.op != spv::OpDecorate || line.operands[1] != spv::DecorationBinding) continue;
    const own::Use& use = uses[line.operands[0]];
    if (use.compared) throw InputError("it samples with a depth comparison, which no sampler here makes");
    if (use.fixed_level) throw InputError("it fetches from a level above 0, and no image here has one");
    if (!use.needs_shares) continue;
    const std::string& ours = wanted.bindings.at(line.operands[2]).name;
    if (ours != "streaks" && ours != "tilts" && ours != "slopes")
      throw InputError(fmt::format(
          "it samples {} with an offset or a projection, which Vulkan forbids in texel coordinates", ours));
  }
}

gpu::Spirv load_replacement(const std::filesystem::path& path) {
  const std::string name = path.stem().string();
  const std::string bytes = read_file(path, own::max_shader_bytes);
  const auto refusal = [&](const std::exception& cause) {
    return InputError(fmt::format("cannot use shader '{}': {}", path.string(), cause.what()));
  };
  try {
    std::vector<std::string> names;
    for (const gpu::EmbeddedFile& shader : gpu::embedded_shaders()) names.emplace_back(shader.name);
    if (std::ranges::find(names, name) == names.end()) throw_unknown("shader", name, names);
    const gpu::Spirv spirv = own::valid_spirv(bytes);
    const gpu::ShaderInterface given = gpu::reflect(spirv);
    const gpu::ShaderInterface wanted = gpu::reflect(gpu::embedded_spirv(name));
    check_interface(given, wanted);
    check_footprint(given, wanted);
    check_constants(given, wanted);
    own::Module module(spirv);
    check_images(module, given, name);
    own::widen_stores(module);
    return module.spirv();
  } catch (const InputError& cause) {
    throw refusal(cause);
  } catch (const gpu::Error& cause) {
    throw refusal(cause);
  }
}

}  // namespace

gpu::ShaderOverrides load_replacement_shaders(const std::filesystem::path& folder) {
  std::error_code error;
  gpu::ShaderOverrides overrides;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, error)) {
    // macOS leaves a "._" file beside each that it copies or archives.
    if (to_lower(entry.path().extension().string()) == ".spv" &&
        !entry.path().stem().string().starts_with("._"))
      overrides[entry.path().stem().string()] = load_replacement(entry.path());
  }
  if (error)
    throw InputError(fmt::format("cannot read the shader folder '{}': {}", folder.string(), error.message()));
  if (overrides.empty())
    throw InputError(fmt::format("the shader folder '{}' holds no .spv file", folder.string()));
  return overrides;
}

std::string shader_hash(const gpu::ShaderOverrides& overrides, const std::vector<gpu::OwnShader>& own) {
  Digest digest;
  for (const gpu::OwnShader& shader : own) digest.add(shader.identity);
  for (const gpu::EmbeddedFile& shader : gpu::embedded_shaders()) {
    const auto replaced = overrides.find(shader.name);
    digest.add(shader.name)
        .add(replaced != overrides.end() ? std::as_bytes(std::span(replaced->second))
                                         : std::as_bytes(std::span(shader.content)));
  }
  return digest.hex();
}

}  // namespace rainbench
