#include "passes/own/link.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/own/keys.h"
#include "passes/own/values.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;

std::vector<std::string> image_names(const Program& program) {
  std::vector<std::string> names;
  names.reserve(program.images.size());
  for (const auto& named : program.images) names.push_back(named.first);
  return names;
}

const std::vector<std::string> sampler_names{"linear-clamp", "linear-repeat", "nearest-clamp",
                                             "nearest-repeat", "linear-texel"};

gpu::Sampling parse_sampler(const std::string& name) {
  using enum gpu::Sampling;
  const auto found = std::ranges::find(sampler_names, name);
  if (found == sampler_names.end()) throw_unknown("sampler", name, sampler_names);
  return std::array{clamped_shares, repeating, fetched, fetched_repeating, clamped}.at(found -
                                                                                       sampler_names.begin());
}

std::string title_of(const std::string& name, const std::string& place) {
  return name.empty() ? '"' + place + '"' : fmt::format(R"("{}" ({}))", name, place);
}

// Refuses a key that is none of `known`, which is as likely a slip as a leftover.
void check_keys(const auto& given, std::string_view what, const std::vector<std::string>& known) {
  for (const auto& entry : given) {
    if (known.empty())
      throw InputError(fmt::format("the shader has no {}, so '{}' has no place", what, entry.first));
    if (std::ranges::count(known, entry.first) == 0) throw_unknown(what, entry.first, known);
  }
}

// The entry for a thing that the manifest may call by its name or its place; null if it has neither.
const auto* find_entry(const auto& given, const std::string& name, const std::string& place) {
  const auto by_name = name.empty() ? given.end() : given.find(name);
  const auto by_place = given.find(place);
  if (by_name != given.end() && by_place != given.end())
    throw InputError(title_of(name, place) + " is given twice");
  const auto found = by_name != given.end() ? by_name : by_place;
  return found != given.end() ? &*found : nullptr;
}

ImageRole& use_image(Program& program, const std::string& name) {
  if (!program.images.contains(name)) throw_unknown("image", name, image_names(program));
  ImageRole& image = program.images[name];
  image.used = true;
  return image;
}

BoundResource bind_resource(Program& program, const Resource& resource, const std::string& text) {
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  if (resource.kind == Kind::sampler) return {resource, "", parse_sampler(join(words, " "))};
  if (words.empty() || words.size() > (resource.kind == Kind::sampled_image ? 2 : 1)) {
    throw InputError(resource.kind == Kind::sampled_image
                         ? R"(give an image, and perhaps a sampler, as in "input linear-repeat")"
                         : "give only an image: this variable holds no sampler");
  }
  BoundResource bound{resource, words[0], parse_sampler(words.size() > 1 ? words[1] : "linear-clamp")};
  ImageRole& image = use_image(program, bound.image);
  if (resource.arrayed != (image.origin == Origin::normals))
    throw InputError(resource.arrayed ? "it is a 2D array, which only 'normals' is"
                                      : "'normals' is a 2D array, so declare it as one");
  if (resource.arrayed && bound.sampling == gpu::Sampling::clamped)
    throw InputError("Vulkan has no linear-texel for an array");
  if (resource.kind == Kind::storage_image) {
    if (image.origin != Origin::steps &&
        (resource.written || (image.origin != Origin::input && image.origin != Origin::our_blur)))
      throw InputError(fmt::format("'{}' can only be {}; steps write '{}' and intermediates", bound.image,
                                   resource.written ? "read" : "sampled", program.outputs.front()));
    image.stored = true;
  }
  if (resource.read && image.origin == Origin::steps && !image.written)
    throw InputError(fmt::format("it reads '{}', which no earlier step writes", bound.image));
  return bound;
}

void link_resources(Program& program, Step& step, const StepEntry& entry) {
  std::vector<std::string> known;
  for (const Resource& resource : step.interface.resources) {
    if (!resource.name.empty()) known.push_back(resource.name);
    known.push_back(resource.slot.text());
  }
  check_keys(entry.bind, "image or sampler", known);
  for (const Resource& resource : step.interface.resources) {
    if (!resource.used) continue;
    const auto* given = find_entry(entry.bind, resource.name, resource.slot.text());
    if (given == nullptr) {
      throw InputError(
          fmt::format("the shader uses the {} {}: give it one of {}", to_string(resource.kind),
                      title_of(resource.name, resource.slot.text()),
                      join(resource.kind == Kind::sampler ? sampler_names : image_names(program), ", ")));
    }
    step.resources.push_back(
        at_key(given->first, [&] { return bind_resource(program, resource, given->second); }));
  }
  std::ranges::sort(step.resources, {},
                    [](const BoundResource& bound) { return std::pair(bound.slot.set, bound.slot.binding); });
}

void link_target(Program& program, Step& step, const StepEntry& entry) {
  std::vector<std::string> writes;
  if (step.interface.draws) {
    if (entry.covers) throw KeyError("covers", "only a compute step has groups");
    at_key("target", [&] {
      ImageRole& image = use_image(program, writes.emplace_back(entry.target.value_or("output")));
      if (image.origin != Origin::steps)
        throw InputError(fmt::format("'{}' can only be read; steps write '{}' and intermediates", writes[0],
                                     program.outputs.front()));
      image.drawn = true;
    });
  } else {
    if (entry.target)
      throw KeyError("target", "only a fragment step has one: bind a compute step's storage image");
    for (const BoundResource& bound : step.resources) {
      if (bound.written) writes.push_back(bound.image);
    }
    if (writes.empty()) throw KeyError("shader", "it writes no storage image");
    const Extent covers =
        entry.covers.value_or(Extent{step.interface.group_size[0], step.interface.group_size[1]});
    step.interface.footprint = {covers.width, covers.height, 1};
  }
  step.target = writes.front();
  for (const BoundResource& bound : step.resources) {
    if (bound.kind != Kind::storage_image && std::ranges::count(writes, bound.image) > 0)
      throw KeyError(
          "bind", fmt::format("the step samples '{}' while it writes it: use an intermediate", bound.image));
  }
  for (const std::string& name : writes) program.images.at(name).written = true;
}

void link_values(const Program& program, Step& step, const StepEntry& entry) {
  std::vector<std::string> known;
  for (const Block& block : step.interface.blocks) {
    for (const Member& member : block.members) {
      if (!member.name.empty()) known.push_back(member.name);
      known.push_back(member.key);
    }
  }
  check_keys(entry.values, "block member", known);
  const KnownValues defaults(program, {}, {});
  for (const Block& block : step.interface.blocks) {
    if (!block.used) continue;
    FilledBlock& filled = step.blocks.emplace_back(FilledBlock{block.slot, block.bytes});
    for (const Member& member : block.members) {
      if (const auto* given = find_entry(entry.values, member.name, member.key)) {
        filled.entries.push_back({given->first, member, given->second});
      } else if (member.used) {
        throw InputError(
            fmt::format("the shader uses {}, which takes {} of type {}: give numbers, or names from {}",
                        title_of(member.name, member.key), member.offsets.size(), member.scalar.name(),
                        join(defaults.names(), ", ")));
      }
    }
    static_cast<void>(defaults.fill(filled, step));
  }
}

}  // namespace

void link_step(Program& program, Step& step, const StepEntry& entry) {
  at_key("bind", [&] { link_resources(program, step, entry); });
  link_target(program, step, entry);
  at_key("values", [&] { link_values(program, step, entry); });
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
  for (const auto& [name, image] : program.images) {
    if (image.drawn && image.stored)
      throw InputError(fmt::format(
          "'{}' is both a fragment step's target and a storage image: use an intermediate", name));
  }
}

}  // namespace rainbench::own
