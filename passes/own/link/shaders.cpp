#include <fmt/core.h>

#include "passes/own/link/blanks.h"
#include "passes/own/link/link.h"
#include "passes/own/manifest/keys.h"
#include "passes/own/spirv/fragment.h"
#include "passes/own/spirv/rewrite.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

// One of a step's shaders, and the key that names it.
struct StepShader {
  std::string key;
  const ShaderRequest* request;
  Part part;
  const LoadedShader* loaded = nullptr;

  template <class Work>
  auto blamed(Work work) const {
    return at_key(key, [&] { return about_shader(*request, work); });
  }
};

void check_constants(const std::map<std::string, double>& given, const std::vector<StepShader>& shaders) {
  std::vector<std::string> known;
  for (const StepShader& shader : shaders) {
    for (const Constant& constant : constants_of(shader.loaded->spirv))
      known.insert(known.end(), {std::to_string(constant.number), constant.name});
  }
  std::erase(known, "");
  for (const auto& constant : given) {
    if (known.empty()) throw InputError("the shader has no specialization constants");
    if (std::ranges::count(known, constant.first) == 0)
      throw_unknown("specialization constant", constant.first, known);
  }
}

// OpenGL matches the two stages by name, and Vulkan by location.
void match_inputs(Module& fragment, const std::vector<Varying>& inputs, const std::vector<Varying>& outputs) {
  std::map<Id, std::uint32_t> moved_by;
  for (const Varying& input : inputs) {
    const auto named = std::ranges::find(outputs, input.name, &Varying::name);
    const std::uint32_t move =
        input.name.empty() || named == outputs.end() ? 0 : named->location - input.location;
    const std::uint32_t location = input.location + moved_by.try_emplace(input.id, move).first->second;
    const auto output = std::ranges::find(outputs, location, &Varying::location);
    if (output == outputs.end() || output->components != input.components ||
        output->scalar.name() != input.scalar.name()) {
      throw InputError(
          fmt::format("its input '{}' is {} {} at location {}, and the vertex shader has no such output",
                      input.name, input.components, input.scalar.name(), location));
    }
  }
  for (Line& line : fragment.lines) {
    if (line.op == spv::OpDecorate && line.operands[1] == spv::DecorationLocation &&
        moved_by.contains(line.operands[0]))
      line.operands[2] += moved_by[line.operands[0]];
  }
}

void add_variables(Interface& both, const Interface& vertex) {
  constexpr Id apart = 1U << 30;  // from the fragment shader's ids
  for (Resource resource : vertex.resources) {
    resource.id += apart;
    for (const Id partner : std::exchange(resource.partners, {})) resource.partners.insert(partner + apart);
    both.resources.push_back(std::move(resource));
  }
  both.blocks.insert(both.blocks.end(), vertex.blocks.begin(), vertex.blocks.end());
  both.has_atomics |= vertex.has_atomics;
}

void fit(Step& step, const StepShader& shader, const gpu::Spirv& spirv) {
  const bool is_vertex = shader.part == Part::vertex;
  const Interface interface =
      interface_of(spirv, shader.request->entry, shader.part, step.mesh ? step.mesh->interface : Interface{});
  if (shader.request->stage && interface.draws == (shader.request->stage == Stage::compute))
    throw InputError(R"(it is of the other "stage")");
  Module module(spirv);
  apply_slots(module, interface);
  widen_stores(module);
  if (interface.draws && !is_vertex)
    step.may_leave_pixels =
        fit_fragment(module, interface, step.draws_over() ? Unwritten::not_a_number : Unwritten::left);
  if (shader.part == Part::after_vertex) match_inputs(module, interface.inputs, step.mesh->interface.outputs);
  if (shader.loaded->webgl) zero_variables(module);
  if (is_vertex) {
    step.mesh = {module.spirv(), interface};
    return;
  }
  step.spirv = module.spirv();
  step.interface = interface;
  if (step.mesh) add_variables(step.interface, step.mesh->interface);
}

}  // namespace

Step load_step(const StepEntry& entry, const std::filesystem::path& folder, ShaderCache& shaders) {
  std::vector<StepShader> parts{{"shader", &entry.shader, entry.vertex ? Part::after_vertex : Part::whole}};
  if (entry.vertex) parts.insert(parts.begin(), {"vertex", &*entry.vertex, Part::vertex});
  LoadedShader together;
  for (StepShader& part : parts) {
    part.loaded = part.blamed([&] { return &shaders.load(part.request->from(folder)); });
    together.shadertoy = part.loaded->shadertoy;
    together.declared.insert(part.loaded->declared.begin(), part.loaded->declared.end());
    together.initial.insert(part.loaded->initial.begin(), part.loaded->initial.end());
  }
  at_key("constants", [&] { check_constants(entry.constants, parts); });
  Step step{entry};
  for (const StepShader& part : parts) {
    const gpu::Spirv spirv =
        at_key("constants", [&] { return with_constants(part.loaded->spirv, entry.constants); });
    part.blamed([&] { fit(step, part, spirv); });
  }
  complete(step, together);
  return step;
}

}  // namespace rainbench::own
