#include "passes/inputs/codecs/exr_channels.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/error.h"
#include "support/text.h"

namespace rainbench::codecs {
namespace {

bool is_bare(const Channel& channel) { return channel.name.find('.') == std::string::npos; }

std::string layer_of(const Channel& channel) {
  const std::size_t dot = channel.full_name.rfind('.');
  return dot == std::string::npos ? "" : channel.full_name.substr(0, dot);
}

// "r" for "beauty.R", and for Nuke's "beauty.red".
std::string letter_of(const Channel& channel) {
  const std::string last = to_lower(channel.name.substr(channel.name.rfind('.') + 1));
  return last == "red" || last == "green" || last == "blue" || last == "alpha" ? last.substr(0, 1) : last;
}

bool name_says(const Channel& channel, std::string_view word) {
  return to_lower(channel.full_name).find(word) != std::string::npos;
}

template <class Keep>
Channels only(Channels channels, Keep keep) {
  std::erase_if(channels, std::not_fn(keep));
  return channels;
}

// The channel with the first of `letters` that there is.
const Channel* find_letter(const Channels& channels, std::initializer_list<std::string_view> letters) {
  for (const std::string_view letter : letters) {
    const auto found = std::ranges::find(channels, letter, letter_of);
    if (found != channels.end()) return &*found;
  }
  return nullptr;
}

std::vector<Channels> layers_of(const Channels& channels) {
  std::map<std::pair<int, std::string>, Channels> by_name;
  for (const Channel& channel : channels) by_name[{channel.part, layer_of(channel)}].push_back(channel);
  std::vector<Channels> layers;
  layers.reserve(by_name.size());
  for (const auto& [name, layer] : by_name) layers.push_back(layer);
  return layers;
}

std::string listed(const Channels& channels) {
  std::vector<std::string> names;
  for (const Channel& channel : channels) names.push_back(channel.full_name);
  return join(names, ", ");
}

std::optional<ColourChannels> as_colour(const Channels& layer, Role role) {
  const auto has = [&](std::string_view letter) { return find_letter(layer, {letter}) != nullptr; };
  const auto named = [&](ColourModel model, std::initializer_list<std::string_view> letters) {
    ColourChannels colour{layer.front().part, model};
    for (const std::string_view letter : letters) {
      const Channel* channel = find_letter(layer, {letter});
      colour.names.push_back(channel != nullptr ? channel->name
                                                : fmt::format("absent {}", colour.names.size()));
    }
    return colour;
  };
  if (has("r") && has("g")) return named(ColourModel::rgb, {"r", "g", "b", "a"});
  if (has("x") && has("y"))
    return role == Role::data ? std::optional(named(ColourModel::rgb, {"x", "y", "z", "a"})) : std::nullopt;
  if (has("y") && has("ry")) {
    // The library decodes chroma only there.
    if (layer.front().part != 0 || !is_bare(layer.front())) return std::nullopt;
    return named(ColourModel::luminance_and_chroma, {"y", "ry", "by", "a"});
  }
  if (has("y")) return named(ColourModel::grey, {"y", ".", ".", "a"});
  if (layer.size() == 1) return named(ColourModel::grey, {letter_of(layer.front()), ".", ".", "."});
  return std::nullopt;
}

}  // namespace

Channels with_full_names(const Channels& stored) {
  std::map<std::string, int> uses;
  for (const Channel& channel : stored) ++uses[channel.name];
  const bool several_parts = stored.front().part != stored.back().part;
  Channels named = stored;
  for (Channel& channel : named) {
    const bool needs_part = several_parts && (is_bare(channel) || uses[channel.name] > 1);
    channel.full_name = needs_part ? channel.part_name + '.' + channel.name : channel.name;
  }
  return named;
}

ColourChannels choose_colour(const Channels& all, const Request& request, const Remarks& remarks) {
  Channels offered = all;
  if (request.layer) {
    offered = only(all, [&](const Channel& channel) { return layer_of(channel) == *request.layer; });
    if (offered.empty())
      offered = only(all, [&](const Channel& channel) { return channel.part_name == *request.layer; });
  }
  std::vector<Channels> layers = layers_of(offered);
  std::erase_if(layers, [&](const Channels& layer) { return !as_colour(layer, request.role); });
  const auto prefer = [&](const auto& better) {
    if (std::ranges::any_of(layers, better)) std::erase_if(layers, std::not_fn(better));
  };
  const auto is_main = [](const Channels& layer) { return layer[0].part == 0 && is_bare(layer[0]); };
  prefer([&](const Channels& layer) { return as_colour(layer, request.role)->model != ColourModel::grey; });
  const auto holds_normals = [](const Channels& layer) {
    return name_says(layer[0], "normal") || to_lower(layer_of(layer[0])) == "n";
  };
  // Beside a layer of normals, the main channels are the picture.
  if (request.role == Role::data) prefer(holds_normals);
  prefer(is_main);
  // Blender gives this name to its finished picture.
  prefer([](const Channels& layer) { return name_says(layer[0], "combined"); });
  prefer([](const Channels& layer) { return layer[0].part == 0; });

  if (layers.size() == 1) {
    const bool obvious = layers[0].size() == all.size()
                             ? layers[0].size() > 1 || letter_of(layers[0][0]) != "z"
                             : is_main(layers[0]);
    if (!request.layer && !obvious) remarks.note("is read from channels " + listed(layers[0]));
    return *as_colour(layers[0], request.role);
  }
  const std::string lack =
      !layers.empty() ? "several layers could be the image"
      : request.layer ? fmt::format("it has no layer or part '{}' with R, G and B, or Y", *request.layer)
                      : "it needs channels R, G and B, or Y";
  throw InputError(fmt::format(
      "{}; it has {}; {}", lack, listed(all),
      request.role == Role::frame ? "name a layer or part with --input-layer" : "save one layer alone"));
}

Channel choose_depth(const Channels& all, const std::optional<std::string>& wanted, std::string_view flag) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(fmt::format("{}; give {} with one of {}", cause, flag, listed(all)));
  };
  if (wanted) {
    for (const auto name : {&Channel::full_name, &Channel::name}) {
      if (std::ranges::count(all, *wanted, name) == 1) return *std::ranges::find(all, *wanted, name);
    }
    throw refusal(fmt::format("no one channel is named '{}'", *wanted));
  }
  const Channels says_depth = only(all, [](const Channel& channel) {
    return name_says(channel, "depth") && !name_says(channel, "field");
  });
  const Channels& pool = says_depth.empty() ? all : says_depth;
  if (pool.size() == 1) return pool.front();
  if (layers_of(pool).size() == 1 && (!says_depth.empty() || is_bare(pool.front()))) {
    if (const Channel* found = find_letter(pool, {"z", "r", "y"})) return *found;
  }
  // OpenEXR reserves a plain Z for depth, so layers beside it leave no doubt.
  if (says_depth.empty() && std::ranges::count(all, "Z", &Channel::name) == 1)
    return *std::ranges::find(all, "Z", &Channel::name);
  throw refusal("it has several channels, and their names do not tell which to read");
}

}  // namespace rainbench::codecs
