#include <fmt/core.h>

#include "passes/own/link/blanks.h"
#include "passes/own/link/link.h"
#include "passes/own/manifest/keys.h"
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
  if (kind == Kind::storage_buffer) {
    given.image = join(words, " ");
    return;
  }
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
  samplers.reserve(bound.partners.size());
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

BoundResource bind_resource(Program& program, const Step& step, const Given& given,
                            const std::map<Id, Given>& all) {
  const Resource& resource = *given.resource;
  BoundResource bound{resource, given.image, given.sampling.value_or(usual_sampling(resource))};
  if (resource.kind == Kind::sampler) return bound;
  if (resource.kind == Kind::storage_buffer) {
    use_buffer(program, bound.image).changes |= resource.written && !step.entry.is_setup;
    return bound;
  }
  ImageRole& image = use_image(program, bound.image);
  if (resource.arrayed != (image.origin == Origin::normals))
    throw InputError(resource.arrayed ? "it is a 2D array, which only 'normals' is"
                                      : "'normals' is a 2D array, so declare it as one");
  if (resource.kind == Kind::storage_image) {
    if (image.origin != Origin::steps &&
        (resource.written || (image.origin != Origin::input && image.origin != Origin::our_blur)))
      throw InputError(fmt::format("'{}' can only be {}; steps write the output and intermediates",
                                   bound.image, resource.written ? "read" : "sampled"));
    image.stored = true;
    const bool in_part = resource.read || step.entry.items || step.entry.indirect;
    if (resource.written && in_part && !image.written && bound.image == "output")
      image.starts_as_input = image.written = true;
  } else {
    bind_samplers(bound, given, all);
    image.with_levels |= bound.with_levels;
  }
  if (resource.read && image.origin == Origin::steps && !image.written)
    throw InputError(fmt::format("it reads '{}', which no earlier step writes", bound.image));
  return bound;
}

}  // namespace

ImageRole& use_image(Program& program, const std::string& name) {
  if (!program.images.contains(name)) throw_unknown("image", name, program.image_names());
  ImageRole& image = program.images[name];
  image.used = true;
  return image;
}

BufferRole& use_buffer(Program& program, const std::string& name) {
  if (!program.buffers.contains(name)) {
    std::vector<std::string> names;
    names.reserve(program.buffers.size());
    for (const auto& named : program.buffers) names.push_back(named.first);
    throw_unknown(R"(entry of "buffers")", name, names);
  }
  return program.buffers[name];
}

void link_resources(Program& program, Step& step) {
  std::map<Id, Given> all;
  for (const Resource& resource : step.interface.resources) {
    if (!resource.used) continue;
    const auto* text = find_binding(step.entry, step.interface, resource);
    Given& given = all[resource.id] = {&resource, text != nullptr ? text->first : resource.name};
    if (text != nullptr) at_key(given.key, [&] { read_binding(given, text->second); });
  }
  share_samplers(all);
  for (const auto& each : all)
    step.resources.push_back(
        at_key(each.second.key, [&] { return bind_resource(program, step, each.second, all); }));
  std::ranges::stable_sort(step.resources, {}, [](const BoundResource& bound) {
    return std::pair(bound.declared.set, bound.declared.binding);
  });
}

gpu::Sampling usual_sampling(const Resource& resource) {
  return resource.levels ? gpu::Sampling::trilinear : gpu::Sampling::clamped_shares;
}

std::string sampler_name(gpu::Sampling sampling) {
  return sampler_names.at(static_cast<std::size_t>(sampling));
}

}  // namespace rainbench::own
