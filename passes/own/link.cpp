#include "passes/own/link.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "passes/own/blanks.h"
#include "passes/own/manifest/keys.h"
#include "passes/own/values.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using Origin = ImageRole::Origin;

// In the order of gpu::Sampling.
const std::vector<std::string> sampler_names{"linear-texel",    "linear-repeat",  "nearest-clamp",
                                             "linear-clamp",    "nearest-repeat", "trilinear-clamp",
                                             "trilinear-repeat"};

gpu::Sampling parse_sampler(const std::string& name) {
  const auto found = std::ranges::find(sampler_names, name);
  if (found == sampler_names.end()) throw_unknown("sampler", name, sampler_names);
  return static_cast<gpu::Sampling>(found - sampler_names.begin());
}

ImageRole& use_image(Program& program, const std::string& name) {
  if (!program.images.contains(name)) throw_unknown("image", name, program.image_names());
  ImageRole& image = program.images[name];
  image.used = true;
  return image;
}

// What the manifest gives for one variable.
struct Given {
  const Resource* resource;
  std::string key;
  std::string image;
  std::optional<gpu::Sampling> sampling;
};

void read_binding(Given& given, const std::string& text) {
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  const Kind kind = given.resource->kind;
  if (kind == Kind::sampler) {
    given.sampling = parse_sampler(join(words, " "));
    return;
  }
  if (words.empty() || words.size() > (kind == Kind::storage_image ? 1 : 2)) {
    throw InputError(kind == Kind::storage_image
                         ? "give only an image: this variable takes no sampler"
                         : R"(give an image, and perhaps a sampler, as in "input linear-repeat")");
  }
  given.image = words[0];
  if (words.size() > 1) given.sampling = parse_sampler(words[1]);
}

// A sampler of its own may be named with any image that is read through it.
void share_samplers(std::map<Id, Given>& all) {
  for (auto& [id, image] : all) {
    for (const Id partner : image.resource->kind == Kind::texture && image.sampling ? image.resource->partners
                                                                                    : std::set<Id>()) {
      Given& sampler = all.at(partner);
      if (sampler.sampling.value_or(*image.sampling) != image.sampling)
        throw KeyError(image.key, fmt::format("it is read through '{}', which is {} already", sampler.key,
                                              sampler_name(*sampler.sampling)));
      sampler.sampling = image.sampling;
    }
  }
}

// A default sampler gives a chain only to the images whose levels are asked for.
void bind_samplers(BoundResource& bound, const Given& given, const std::map<Id, Given>& all) {
  std::vector<const Given*> samplers;
  for (const Id partner : bound.partners) samplers.push_back(&all.at(partner));
  if (samplers.empty()) samplers = {&given};
  bound.sampling = gpu::Sampling::fetched;
  for (const Given* sampler : samplers) {
    const gpu::Sampling sampling = sampler->sampling.value_or(usual_sampling(*sampler->resource));
    bound.with_levels |= sampler->sampling ? gpu::blends_levels(sampling) : bound.levels;
    if (!gpu::filters(bound.sampling)) bound.sampling = sampling;
    if (sampling != gpu::Sampling::clamped) continue;
    if (bound.arrayed) throw InputError("Vulkan has no linear-texel for an array");
    if (bound.needs_shares && sampler->resource->needs_shares)
      throw InputError(
          "Vulkan allows linear-texel only with textureLod or SampleLevel, and without an offset");
    if (bound.with_levels) throw InputError("Vulkan has no linear-texel for an image with levels");
  }
  if (bound.fixed_level && !bound.with_levels)
    throw InputError(
        "the shader fetches from a level above 0, which only trilinear-clamp and trilinear-repeat give");
}

BoundResource bind_resource(Program& program, const Given& given, const std::map<Id, Given>& all) {
  const Resource& resource = *given.resource;
  BoundResource bound{resource, given.image, given.sampling.value_or(usual_sampling(resource))};
  if (resource.kind == Kind::sampler) return bound;
  ImageRole& image = use_image(program, bound.image);
  if (resource.arrayed != (image.origin == Origin::normals))
    throw InputError(resource.arrayed ? "it is a 2D array, which only 'normals' is"
                                      : "'normals' is a 2D array, so declare it as one");
  if (resource.kind == Kind::storage_image) {
    if (image.origin != Origin::steps &&
        (resource.written || (image.origin != Origin::input && image.origin != Origin::our_blur)))
      throw InputError(fmt::format("'{}' can only be {}; steps write '{}' and intermediates", bound.image,
                                   resource.written ? "read" : "sampled", program.outputs.front()));
    image.stored = true;
    if (resource.read && resource.written && !image.written && bound.image == "output")
      image.starts_as_input = image.written = true;
  } else {
    bind_samplers(bound, given, all);
    image.with_levels |= bound.with_levels;
  }
  if (resource.read && image.origin == Origin::steps && !image.written)
    throw InputError(fmt::format("it reads '{}', which no earlier step writes", bound.image));
  return bound;
}

void link_resources(Program& program, Step& step, const StepEntry& entry) {
  std::map<Id, Given> all;
  for (const Resource& resource : step.interface.resources) {
    if (!resource.used) continue;
    const auto* text = find_binding(entry, step.interface, resource);
    Given& given = all[resource.id] = {&resource, text != nullptr ? text->first : resource.name};
    if (text != nullptr) at_key(given.key, [&] { read_binding(given, text->second); });
  }
  share_samplers(all);
  for (const auto& each : all)
    step.resources.push_back(
        at_key(each.second.key, [&] { return bind_resource(program, each.second, all); }));
  std::ranges::stable_sort(step.resources, {}, [](const BoundResource& bound) {
    return std::pair(bound.declared.set, bound.declared.binding);
  });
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
  for (const BoundResource& bound : step.resources) {
    if (bound.with_levels && !std::exchange(program.images.at(bound.image).has_levels, true))
      step.chains.push_back(bound.image);
  }
  for (const std::string& name : writes) {
    program.images.at(name).written = true;
    program.images.at(name).has_levels = false;
  }
}

void link_values(const Program& program, Step& step, const StepEntry& entry) {
  const KnownValues defaults(program, {}, {});
  for (const Block& block : step.interface.blocks) {
    if (!block.used) continue;
    FilledBlock& filled = step.blocks.emplace_back(FilledBlock{block.slot, block.bytes});
    for (const Member& member : block.members) {
      const auto* given = find_value(entry, member);
      if (given == nullptr) continue;
      // One 0 will do for a member of any length that is not used.
      const bool blank = given->second.size() == 1 && given->second[0].given == Term{0.0}.given;
      if (member.used || !blank) filled.entries.push_back({given->first, member, given->second});
    }
    static_cast<void>(defaults.fill(filled, step));
  }
}

}  // namespace

gpu::Sampling usual_sampling(const Resource& resource) {
  return resource.levels ? gpu::Sampling::trilinear : gpu::Sampling::clamped_shares;
}

std::string sampler_name(gpu::Sampling sampling) {
  return sampler_names.at(static_cast<std::size_t>(sampling));
}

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
