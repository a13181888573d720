#include "passes/own/manifest/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "passes/own/manifest/keys.h"
#include "reference/params/names.h"
#include "support/strict_json.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

using Json = nlohmann::json;

constexpr int most_depth = 8;
constexpr std::size_t most_entries = 1024;
constexpr std::size_t most_of_a_kind = 32;  // steps, images, parameters or folders
constexpr std::size_t most_defines = 256;
constexpr std::size_t longest_define = 1024;
constexpr std::size_t longest_name = 40;
constexpr double largest_parameter = 1e30;

void require(bool holds, std::string_view wanted) {
  if (!holds) throw InputError(fmt::format("it must be {}", wanted));
}

// Hands each key's value to its reader.
void read_keys(const Json& object, const std::map<std::string, std::function<void(const Json&)>>& readers) {
  std::vector<std::string> known;
  known.reserve(readers.size());
  for (const auto& reader : readers) known.push_back(reader.first);
  require(object.is_object(), "an object, which may have the keys " + join(known, ", "));
  for (const auto& item : object.items()) {
    if (!readers.contains(item.key())) throw_unknown("key", item.key(), known);
    at_key(item.key(), [&] { readers.at(item.key())(item.value()); });
  }
}

template <class Read>
auto read_map(const Json& object, std::string_view example, Read read) {
  require(object.is_object(), fmt::format("an object, such as {}", example));
  std::map<std::string, decltype(read(object))> entries;
  for (const auto& item : object.items())
    entries[item.key()] = at_key(item.key(), [&] { return read(item.value()); });
  return entries;
}

std::string read_text(const Json& json, std::string_view what) {
  require(json.is_string() && !json.get<std::string>().empty() &&
              json.get<std::string>().find('\0') == std::string::npos,
          fmt::format("{}, in quotes", what));
  return json.get<std::string>();
}

// A null stands for what is still to be filled in.
Json without_nulls(Json object) {
  for (auto item = object.begin(); object.is_object() && item != object.end();)
    item = item->is_null() ? object.erase(item) : std::next(item);
  return object;
}

// A manifest may have been written on Windows.
std::filesystem::path read_path(const Json& json) {
  std::string text = read_text(json, "a file's path, relative to the manifest");
  std::ranges::replace(text, '\\', '/');
  return text;
}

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

double read_number(const Json& json, std::string_view wanted = "a number, true or false") {
  require(json.is_number() || json.is_boolean(), wanted);
  return json.is_boolean() ? static_cast<double>(json.get<bool>()) : json.get<double>();
}

Value read_terms(const Json& json, std::optional<Scalar::Kind> type) {
  constexpr std::string_view wanted = R"(a number, a name such as "size", {"uint": 1}, or a list of those)";
  static const std::map<std::string, Scalar::Kind> types{{"float", Scalar::Kind::real},
                                                         {"int", Scalar::Kind::signed_whole},
                                                         {"uint", Scalar::Kind::unsigned_whole}};
  Value value;
  for (const Json& term : json.is_array() ? json : Json::array({json})) {
    if (term.is_object()) {
      require(!type && term.size() == 1 && types.contains(term.begin().key()), wanted);
      const Value typed = read_terms(term.front(), types.at(term.begin().key()));
      value.insert(value.end(), typed.begin(), typed.end());
    } else if (term.is_string()) {
      value.push_back({term.get<std::string>(), type});
    } else {
      value.push_back({read_number(term, wanted), type});
    }
  }
  return value;
}

Value read_value(const Json& json) { return read_terms(json, std::nullopt); }

std::map<std::string, std::string> read_defines(const Json& json) {
  auto defines = read_map(json, R"({"TAPS": 8})", [](const Json& value) {
    require(value.is_string() || value.is_number() || value.is_boolean(),
            "a number, text in quotes, true or false");
    if (value.is_boolean()) return std::string(value.get<bool>() ? "1" : "0");
    return value.is_string() ? value.get<std::string>() : value.dump();
  });
  if (defines.size() > most_defines) throw InputError(fmt::format("the limit is {}", most_defines));
  for (const auto& [name, text] : defines) check_define(name, text);
  return defines;
}

std::vector<std::filesystem::path> read_folders(const Json& json) {
  require(json.is_array() && json.size() <= most_of_a_kind,
          fmt::format(R"(a list of up to {} folders, such as ["common"])", most_of_a_kind));
  std::vector<std::filesystem::path> folders(json.size());
  std::ranges::transform(json, folders.begin(), read_path);
  return folders;
}

Extent read_extent(const Json& json, std::string_view what) {
  const auto fits = [](const Json& side) {
    return side.is_number() && side >= 1 && side <= max_side && side == std::floor(side.get<double>());
  };
  require(
      json.is_array() && json.size() == 2 && std::ranges::all_of(json, fits),
      fmt::format("the width and height in pixels {}, each from 1 to {}, such as [16, 8]", what, max_side));
  return {json[0].get<std::uint32_t>(), json[1].get<std::uint32_t>()};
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
             {"scale", [&](const Json& value) {
                require(value.is_number() && value > 0 && value <= 4,
                        "a share of the frame, above 0 and up to 4");
                image.scale = value.get<double>();
              }}});
  if (json.count("file") + json.count("scale") + json.count("size") > 1)
    throw InputError("give only one: a file for a texture, or a scale or a size for an intermediate");
  return image;
}

StepEntry read_step(const Json& json) {
  StepEntry step;
  const auto bound = [](const Json& value) { return read_text(value, "an image, a sampler, or both"); };
  read_keys(
      json,
      {{"shader", [&](const Json& value) { step.shader.file = read_path(value); }},
       {"entry", [&](const Json& value) { step.shader.entry = read_text(value, "the entry point's name"); }},
       {"language",
        [&](const Json& value) { step.shader.language = parse_language(read_text(value, "a language")); }},
       {"stage", [&](const Json& value) { step.shader.stage = parse_stage(read_text(value, "a stage")); }},
       {"defines", [&](const Json& value) { step.shader.defines = read_defines(value); }},
       {"include", [&](const Json& value) { step.shader.include = read_folders(value); }},
       {"bind",
        [&](const Json& value) {
          step.bind = read_map(without_nulls(value), R"({"scene": "input"})", bound);
        }},
       {"values",
        [&](const Json& value) {
          step.values = read_map(without_nulls(value), R"({"gain": 1.5})", read_value);
        }},
       {"constants",
        [&](const Json& value) {
          step.constants = read_map(value, R"({"0": 8})", [](const Json& each) { return read_number(each); });
        }},
       {"covers", [&](const Json& value) { step.covers = read_extent(value, "that one group covers"); }},
       {"target", [&](const Json& value) { step.target = read_text(value, "the image that is drawn"); }}});
  if (step.shader.file.empty())
    throw KeyError("shader", "it is missing: give a file of SPIR-V, GLSL or HLSL");
  return step;
}

std::string read_implements(const Json& json) {
  const std::vector<std::string> passes{"copy", "blur", "lens", "splash", "sheets"};
  std::string name = read_text(json, "one of " + join(passes, ", "));
  if (std::ranges::count(passes, name) == 0) throw_unknown("pass to implement", name, passes);
  return name;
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
       {"steps", [](const Json& value) {
          require(
              value.is_array() && !value.empty() && value.size() <= most_of_a_kind,
              fmt::format(R"(a list of 1 to {} steps, such as [{{"shader": "mine.spv"}}])", most_of_a_kind));
        }}});
  if (manifest.name.empty()) throw KeyError("name", R"(it is missing: give one such as "my-lens")");
  if (!manifest.reference.empty() && !manifest.implements.empty())
    throw KeyError("reference", R"(a pass that "implements" one of ours has that one's: give only one)");
  if (!root.contains("steps"))
    throw KeyError("steps", R"(it is missing: give [{"shader": "mine.spv"}] or more)");
  for (const Json& step : root["steps"])
    manifest.steps.push_back(at_key(step_key(manifest.steps.size()), [&] { return read_step(step); }));
  return manifest;
}

}  // namespace rainbench::own
