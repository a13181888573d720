#include "passes/own/link/link.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "passes/own/link/blanks.h"
#include "passes/own/manifest/keys.h"
#include "passes/own/values/sizes.h"
#include "passes/own/values/values.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;

// These give the images that it writes.
std::vector<std::string> link_draw(Program& program, Step& step) {
  const StepEntry& entry = step.entry;
  if (entry.covers || entry.items)
    throw KeyError(entry.covers ? "covers" : "items", "only a compute step has groups");
  if (entry.indirect && !step.mesh)
    throw KeyError("indirect", R"(only a compute step or one with "vertex" has it)");
  const std::string name = entry.target.value_or("output");
  ImageRole& image = *at_key("target", [&] { return &use_image(program, name); });
  if (image.origin != Origin::steps)
    throw KeyError("target",
                   fmt::format("'{}' can only be read; steps write the output and intermediates", name));
  image.drawn = true;
  if (step.draws_over() && !image.written)
    (name == "output" ? image.starts_as_input : step.starts_clear) = true;
  if (entry.depth_test && (image.fixed_size || image.scale != 1))
    throw KeyError("depth_test", "the frame's depth tests only a target of the frame's size");
  if (step.mesh) link_mesh(program, step);
  return {name};
}

std::vector<std::string> link_dispatch(Step& step) {
  const StepEntry& entry = step.entry;
  if (entry.target)
    throw KeyError("target", "only a fragment step has one: bind a compute step's storage image");
  if (entry.blend != gpu::Blend::none) throw KeyError("blend", "only a fragment step blends");
  if (std::ranges::none_of(step.resources, &BoundResource::written))
    throw KeyError("shader", "it writes no storage image or buffer");
  const auto [x, y, z] = step.interface.group_size;
  const Extent covers = entry.covers.value_or(Extent{x, y});
  step.interface.footprint = {covers.width, covers.height, entry.items ? z : 1};
  std::vector<std::string> writes;
  for (const BoundResource& bound : step.resources) {
    if (bound.written && bound.kind == Kind::storage_image) writes.push_back(bound.image);
  }
  return writes;
}

void link_target(Program& program, Step& step) {
  const std::vector<std::string> writes =
      step.interface.draws ? link_draw(program, step) : link_dispatch(step);
  if (step.entry.indirect) at_key("indirect", [&] { use_buffer(program, step.entry.indirect->buffer); });
  if (!writes.empty()) step.target = writes.front();
  for (const BoundResource& bound : step.resources) {
    if (bound.kind != Kind::storage_image && std::ranges::count(writes, bound.image) > 0)
      throw KeyError(
          "bind", fmt::format("the step samples '{}' while it writes it: use an intermediate", bound.image));
    if (bound.with_levels &&
        (step.entry.is_setup || !std::exchange(program.images.at(bound.image).has_levels, true)))
      step.chains.push_back(bound.image);
  }
  for (const std::string& name : writes) {
    if (step.entry.is_setup && std::ranges::count(program.outputs, name) > 0)
      throw InputError(fmt::format("the set-up writes '{}', which each frame must write itself", name));
    ImageRole& image = program.images.at(name);
    image.written = true;
    image.has_levels = false;
    image.keep |= step.entry.is_setup;
  }
}

void link_values(const Program& program, Step& step) {
  const KnownValues defaults(program, {}, {});
  for (const Block& block : step.interface.blocks) {
    if (!block.used) continue;
    // The two shaders of a draw share their push constants.
    const auto push = std::ranges::find_if(
        step.blocks, [&](const FilledBlock& other) { return !other.slot && !block.slot; });
    FilledBlock& filled =
        push != step.blocks.end() ? *push : step.blocks.emplace_back(FilledBlock{block.slot});
    filled.bytes = std::max(filled.bytes, block.bytes);
    for (const Member& member : block.members) {
      const auto* given = find_value(step.entry, member);
      if (given == nullptr) continue;
      // One 0 will do for a member of any length that is not used.
      const bool blank = given->second.size() == 1 && given->second[0].given == Term{0.0}.given;
      if (member.used || !blank) filled.entries.push_back({given->first, member, given->second});
    }
    static_cast<void>(defaults.fill(filled, step));
  }
}

}  // namespace

void link_step(Program& program, Step& step) {
  at_key("bind", [&] { link_resources(program, step); });
  link_target(program, step);
  at_key("values", [&] { link_values(program, step); });
  static_cast<void>(launch_of(step, KnownValues(program, {}, {})));
  // A recorder is given the resources, and then the uniform blocks.
  auto& bindings = step.interface.bindings;
  for (const BoundResource& bound : step.resources) bindings.emplace(bindings.size(), bound);
  for (const FilledBlock& block : step.blocks) {
    if (block.slot)
      bindings.emplace(bindings.size(),
                       gpu::ShaderBinding{"", Kind::uniform_buffer, *block.slot, block.bytes});
    if (!block.slot) step.interface.push_bytes = block.bytes;
  }
}

void check_outputs(const Program& program) {
  for (const std::string& output : program.outputs) {
    if (!program.images.at(output).written) throw InputError(fmt::format("none of them writes '{}'", output));
  }
  if (program.outputs.empty() && !program.buffers.at("positions").changes)
    throw InputError("none of them writes 'positions'");
}

}  // namespace rainbench::own
