#include "passes/own/link/blanks.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/own/manifest/keys.h"
#include "passes/own/values/values.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

std::string title_of(const std::string& name, const std::string& place) {
  return '"' + (name.empty() ? place : name) + '"';
}

const auto* find_entry(const auto& given, const std::string& name, const std::string& place) {
  const auto by_name = name.empty() ? given.end() : given.find(name);
  const auto by_place = given.find(place);
  if (by_name != given.end() && by_place != given.end())
    throw InputError(fmt::format(R"("{}" ({}) is given twice)", name, place));
  const auto found = by_name != given.end() ? by_name : by_place;
  return found != given.end() ? &*found : nullptr;
}

// Refuses a key that is none of `known`, which is as likely a slip as a leftover.
void check_keys(auto& given, std::string_view what, std::vector<std::string> known,
                const LoadedShader& shader) {
  std::erase(known, "");
  std::erase_if(given, [&](const auto& entry) {
    const std::string& key = entry.first;
    if (std::ranges::count(known, key) > 0) return false;
    const std::string outermost = key.substr(0, key.find_first_of(".["));
    const auto within = [&](const std::string& name) {
      return name.substr(0, name.find_first_of(".[")) == outermost;
    };
    if (shader.declared.contains(outermost) && std::ranges::none_of(known, within)) return true;
    if (known.empty()) throw InputError(fmt::format("the shader has no {}, so '{}' has no place", what, key));
    throw_unknown(what, key, known);
  });
}

Value site_value(const std::string& name, const StepEntry& entry) {
  const auto image_at = [&](const std::string& key, const std::string& otherwise) {
    return entry.bind.contains(key) ? split(trim(entry.bind.at(key)), ' ').front() : otherwise;
  };
  const Term size{entry.target.value_or(image_at("rainbench_target", "output")) + ".size"};
  const Term zero{0.0}, one{1.0}, time{"time"};
  Value channels;
  for (const char* channel : {"iChannel0", "iChannel1", "iChannel2", "iChannel3"}) {
    const std::string image = image_at(channel, "");
    const Value sides = image.empty() ? Value{zero, zero, zero} : Value{{image + ".size"}, one};
    channels.insert(channels.end(), sides.begin(), sides.end());
  }
  const std::map<std::string, Value> values{{"rainbench_size", {size}},
                                            {"rainbench_srgb", {{"encode_srgb"}}},
                                            {"iResolution", {size, one}},
                                            {"iTime", {time}},
                                            {"iGlobalTime", {time}},
                                            {"iTimeDelta", {{"delta"}}},
                                            {"iFrameRate", {{"frame_rate"}}},
                                            {"iFrame", {{"frame"}}},
                                            {"iMouse", {zero, zero, zero, zero}},
                                            {"iDate", {zero, zero, zero, time}},
                                            {"iChannelTime", {time, time, time, time}},
                                            {"iChannelResolution", channels}};
  return values.contains(name) ? values.at(name) : Value();
}

Value usual_value(const Member& member, const StepEntry& entry, const LoadedShader& shader) {
  Value value = shader.shadertoy ? site_value(member.name, entry) : Value();
  // A copy from the site may declare these two as a vec2.
  if (member.offsets.size() == 2 && (member.name == "iResolution" || member.name == "iMouse") &&
      !value.empty())
    value.resize(value.size() / 2);
  if (const auto found = shader.initial.find(member.name); found != shader.initial.end() && value.empty()) {
    for (const double number : found->second) value.push_back({number});
    if (value.size() == 1) value.resize(member.offsets.size(), value.front());
  }
  return value;
}

// The first few, since a block may have hundreds.
std::string listed(std::vector<std::string> items) {
  constexpr std::size_t most = 64;
  if (const std::size_t count = items.size(); count > most) {
    items.resize(most);
    items.push_back(fmt::format("and {} more", count - most));
  }
  return join(items, ", ");
}

}  // namespace

const std::pair<const std::string, std::string>* find_binding(const StepEntry& entry,
                                                              const Interface& interface,
                                                              const Resource& resource) {
  // A slot that an image shares with its sampler stands for the image.
  const bool shared =
      resource.kind == Kind::sampler && std::ranges::any_of(interface.resources, [&](const Resource& other) {
        return other.kind != Kind::sampler && other.declared.text() == resource.declared.text();
      });
  const bool by_block = !resource.block_name.empty() && !entry.bind.contains(resource.name) &&
                        entry.bind.contains(resource.block_name);
  return find_entry(entry.bind, by_block ? resource.block_name : resource.name,
                    shared ? "" : resource.declared.text());
}

const std::pair<const std::string, Value>* find_value(const StepEntry& entry, const Member& member) {
  return find_entry(entry.values, member.name, member.key);
}

std::string attribute_key(const Step& step, const Varying& input) {
  const bool named =
      !input.name.empty() && std::ranges::count(step.mesh->interface.inputs, input.name, &Varying::name) == 1;
  return named ? input.name : std::to_string(input.location);
}

const std::pair<const std::string, BufferPlace>* find_attribute(const Step& step, const Varying& input) {
  const std::string key = attribute_key(step, input), location = std::to_string(input.location);
  return find_entry(step.entry.attributes, key == location ? "" : key, location);
}

void complete(Step& step, const LoadedShader& shader) {
  StepEntry& entry = step.entry;
  const Interface& interface = step.interface;
  at_key("attributes", [&] {
    if (!step.mesh) return;
    std::vector<std::string> known = step.mesh->interface.idle_keys;
    for (const Varying& input : step.mesh->interface.inputs)
      known.insert(known.end(), {attribute_key(step, input), std::to_string(input.location)});
    check_keys(entry.attributes, "vertex input", known, shader);
  });
  at_key("bind", [&] {
    std::vector<std::string> known;
    for (const Resource& resource : interface.resources) {
      known.insert(known.end(), {resource.name, resource.block_name, resource.declared.text()});
      if (!shader.shadertoy || find_binding(entry, interface, resource) != nullptr) continue;
      if (resource.name == "iChannel0") entry.bind[resource.name] = "input";
      if (resource.name == "rainbench_target") {
        entry.bind[resource.name] = entry.target.value_or("output");
        entry.target.reset();
      }
    }
    check_keys(entry.bind, "image, sampler or buffer", known, shader);
  });
  at_key("values", [&] {
    std::vector<std::string> known;
    for (const Block& block : interface.blocks) {
      for (const Member& member : block.members) {
        known.insert(known.end(), {member.name, member.key});
        if (!member.used || find_value(entry, member) != nullptr) continue;
        if (Value value = usual_value(member, entry, shader); !value.empty())
          entry.values[member.name] = std::move(value);
      }
    }
    check_keys(entry.values, "block member", known, shader);
  });
}

const char* missing_count(const Step& step) {
  const auto writes = [&](Kind kind) {
    return std::ranges::any_of(step.interface.resources, [&](const Resource& each) {
      return each.used && each.written && each.kind == kind;
    });
  };
  if (step.entry.indirect) return nullptr;
  if (step.mesh) return step.entry.vertices ? nullptr : "vertices";
  return step.interface.draws || step.entry.items || writes(Kind::storage_image) ||
                 !writes(Kind::storage_buffer)
             ? nullptr
             : "items";
}

void Blanks::add(const Step& step) {
  const StepEntry& entry = step.entry;
  const Interface& interface = step.interface;
  std::vector<std::string> images, buffers, values, attributes;
  for (const Resource& resource : interface.resources) {
    if (!resource.used || resource.kind == Kind::sampler ||
        find_binding(entry, interface, resource) != nullptr)
      continue;
    const std::string title = title_of(resource.name, resource.declared.text());
    if (resource.kind != Kind::storage_buffer) {
      images.push_back(fmt::format("{} ({})", title, resource.written ? "written" : "read"));
    } else {
      buffers.push_back(resource.stride > 0 ? fmt::format("{} (stride {})", title, resource.stride)
                                            : fmt::format("{} ({} bytes)", title, resource.fixed_bytes));
    }
  }
  for (const Varying& input : step.mesh ? step.mesh->interface.inputs : std::vector<Varying>()) {
    if (find_attribute(step, input) == nullptr)
      attributes.push_back(
          fmt::format(R"("{}" ({} {}))", attribute_key(step, input), input.components, input.scalar.name()));
  }
  for (const Block& block : interface.blocks) {
    for (const Member& member : block.members) {
      if (member.used && find_value(entry, member) == nullptr) {
        values.push_back(fmt::format("{} ({} {})", title_of(member.name, member.key), member.offsets.size(),
                                     member.scalar.name()));
      }
    }
  }
  for (const auto& [list, need] : {std::pair(&images, "bind needs an image"),
                                   {&buffers, "bind needs a buffer"},
                                   {&values, "values needs numbers"},
                                   {&attributes, R"(attributes needs "BUFFER+OFFSET")"}}) {
    if (!list->empty()) lines_ += fmt::format("\n  {}.{} for {}", entry.key, need, listed(*list));
  }
  if (const char* key = missing_count(step))
    lines_ += fmt::format(R"({}  {}.{} needs a count, such as "count" or 6, or else give "indirect")", '\n',
                          entry.key, key);
  buffers_ |= !buffers.empty() || !attributes.empty();
  images_ |= !images.empty();
  values_ |= !values.empty();
}

std::string Blanks::text(const Program& program) const {
  std::string text = lines_;
  if (images_)
    text += fmt::format(R"({}  An image is one of {}, or one that you add under "images".)", '\n',
                        join(program.image_names(), ", "));
  if (buffers_)
    text +=
        "\n  "
        R"(Add each buffer under "buffers", as "drops": {"count": "count", "stride": 32}, and its count under "parameters".)";
  if (!values_) return text;
  std::vector<std::string> names = KnownValues(program, {}, {}).names();
  std::erase_if(names, [](const std::string& name) { return name.find('.') != std::string::npos; });
  return text + fmt::format("\n  Numbers may go by name: {}, IMAGE.size, IMAGE.texel.", join(names, ", "));
}

}  // namespace rainbench::own
