#include "passes/own/manifest/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "passes/own/manifest/reading.h"
#include "reference/params/names.h"
#include "support/strict_json.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

constexpr int most_depth = 8;
constexpr std::size_t most_entries = 1024;
constexpr std::size_t longest_define = 1024;
constexpr std::uint32_t most_warm_up_frames = 10000;
constexpr std::size_t longest_name = 40;
constexpr double largest_parameter = 1e30;

// Names become parts of rows' names, files' names and regular expressions.
bool is_plain(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

void check_name(const std::string& name) {
  if (name != as_name(name)) {
    throw InputError(fmt::format("'{}' is no name: use up to {} letters, digits, '-' and '_', as in my-lens",
                                 name, longest_name));
  }
}

void check_names(const auto& entries) {
  if (entries.size() > most_of_a_kind) throw InputError(fmt::format("the limit is {}", most_of_a_kind));
  for (const auto& entry : entries) check_name(entry.first);
}

Parameter read_parameter(const Json& json) {
  if (json.is_boolean()) return {.kind = ParameterKind::flag, .max = 1, .value = json.dump()};
  const Json list = json.is_array() ? json : Json::array({json});
  const auto fits = [](const Json& each) {
    return each.is_number() && std::abs(each.get<double>()) <= largest_parameter;
  };
  require(!list.empty() && list.size() <= 16 && std::ranges::all_of(list, fits),
          "the default: a number, a list of up to 16 numbers, true or false");
  std::vector<std::string> numbers;
  for (const Json& each : list) numbers.push_back(fmt::format("{}", each.get<double>()));
  return {.components = list.size(),
          .min = -largest_parameter,
          .max = largest_parameter,
          .value = join(numbers, ",")};
}

ImageEntry read_image_entry(const Json& json) {
  ImageEntry image;
  read_keys(json,
            {{"file", [&](const Json& value) { image.file = read_path(value); }},
             {"format",
              [&](const Json& value) { image.format = ImageFormat::named(read_text(value, "a format")); }},
             {"size", [&](const Json& value) { image.size = read_extent(value, "of the image"); }},
             {"keep", [&](const Json& value) { image.keep = read_flag(value); }},
             {"scale", [&](const Json& value) {
                require(value.is_number() && value > 0 && value <= 4,
                        "a share of the frame, above 0 and up to 4");
                image.scale = value.get<double>();
              }}});
  if (json.count("file") + json.count("scale") + json.count("size") > 1)
    throw InputError("give only one: a file for a texture, or a scale or a size for an intermediate");
  if (image.keep && json.contains("file"))
    throw KeyError("keep", "a texture never changes, so only an intermediate has it");
  return image;
}

BufferEntry read_buffer_entry(const Json& json) {
  constexpr std::uint32_t longest_stride = 65536;
  BufferEntry buffer;
  read_keys(json,
            {{"bytes", [&](const Json& value) { buffer.count = read_count(value); }},
             {"count", [&](const Json& value) { buffer.count = read_count(value); }},
             {"stride", [&](const Json& value) { buffer.stride = read_whole(value, 1, longest_stride); }},
             {"file", [&](const Json& value) { buffer.file = read_path(value); }},
             {"clear", [&](const Json& value) { buffer.clear = read_flag(value); }}});
  if (json.contains("bytes") == json.contains("count") || json.contains("count") != json.contains("stride"))
    throw InputError(R"(give its "bytes", or else its "count" and "stride")");
  if (buffer.clear && !buffer.file.empty())
    throw KeyError("file", R"("clear" would wipe it before any frame)");
  return buffer;
}

std::string read_implements(const Json& json) {
  const std::vector<std::string> passes{"copy",   "blur", "lens", "splash",
                                        "sheets", "rain", "snow", "positions"};
  return passes[read_choice(json, "pass to implement", passes)];
}

void check_steps(const Json& json, std::size_t least) {
  require(
      json.is_array() && json.size() >= least && json.size() <= most_of_a_kind,
      fmt::format(R"(a list of {} to {} steps, such as [{{"shader": "mine.spv"}}])", least, most_of_a_kind));
}

}  // namespace

void check_define(const std::string& name, const std::string& text) {
  if (name.empty() || !std::ranges::all_of(name, is_plain) || name.find('-') != std::string::npos ||
      (name[0] >= '0' && name[0] <= '9'))
    throw InputError(fmt::format("'{}' is no macro's name", name));
  if (name.size() + text.size() > longest_define ||
      text.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
    throw InputError(fmt::format("{} must fit on one line of {} characters", name, longest_define));
}

std::string as_name(std::string text) {
  std::ranges::replace_if(text, std::not_fn(is_plain), '-');
  text.erase(0, text.find_first_not_of('-'));
  return text.empty() ? "shader" : text.substr(0, longest_name);
}

bool Manifest::has_particles() const {
  return !buffers.empty() ||
         std::ranges::any_of(steps, [](const StepEntry& step) { return step.items || step.vertex; });
}

Manifest parse_manifest(std::string_view json) {
  Manifest manifest;
  const Json root = parse_strictly(json, most_depth, most_entries);
  read_keys(
      root,
      {{"name", [&](const Json& value) { check_name(manifest.name = read_text(value, "the pass's name")); }},
       {"implements", [&](const Json& value) { manifest.implements = read_implements(value); }},
       {"reference", [&](const Json& value) { manifest.reference = read_path(value); }},
       {"parameters",
        [&](const Json& value) {
          const auto parameters = read_map(value, R"({"gain": 1.0})", read_parameter);
          check_names(parameters);
          for (const auto& [name, parameter] : parameters)
            manifest.parameters.emplace_back(parameter).name = name;
        }},
       {"images",
        [&](const Json& value) {
          check_names(manifest.images = read_map(value, R"({"half": {"scale": 0.5}})", read_image_entry));
        }},
       {"buffers",
        [&](const Json& value) {
          check_names(manifest.buffers = read_map(value, R"({"drops": {"count": "count", "stride": 32}})",
                                                  read_buffer_entry));
        }},
       {"warm_up", [&](const Json& value) { manifest.warm_up = read_whole(value, 0, most_warm_up_frames); }},
       {"setup", [](const Json& value) { check_steps(value, 0); }},
       {"steps", [](const Json& value) { check_steps(value, 1); }}});
  if (manifest.name.empty()) throw KeyError("name", R"(it is missing: give one such as "my-lens")");
  if (!manifest.reference.empty() && !manifest.implements.empty())
    throw KeyError("reference", R"(a pass that "implements" one of ours has that one's: give only one)");
  if (!root.contains("steps"))
    throw KeyError("steps", R"(it is missing: give [{"shader": "mine.spv"}] or more)");
  for (const std::string list : {"setup", "steps"}) {
    for (std::size_t index = 0; root.contains(list) && index < root[list].size(); ++index) {
      const std::string key = fmt::format("{}[{}]", list, index);
      StepEntry& step =
          manifest.steps.emplace_back(at_key(key, [&] { return read_step(root[list][index]); }));
      step.key = key;
      step.is_setup = list == "setup";
    }
  }
  return manifest;
}

}  // namespace rainbench::own
