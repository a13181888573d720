#include <algorithm>

#include "passes/own/manifest/reading.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

constexpr std::size_t most_defines = 256;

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

BufferPlace read_place(const Json& json, bool has_rate) {
  const std::string wanted = fmt::format(R"(a buffer and perhaps an offset, as in "drops+16"{})",
                                         has_rate ? R"( or "drops instance")" : "");
  std::string text(trim(read_text(json, wanted)));
  constexpr std::string_view rate = " instance";
  BufferPlace place{.per_instance = has_rate && text.ends_with(rate)};
  if (place.per_instance) text.resize(text.size() - rate.size());
  const std::vector<std::string> parts = split(text, '+');
  require(parts.size() <= 2 && parts[0] == as_name(parts[0]), wanted);
  place.buffer = parts[0];
  if (parts.size() > 1) place.offset = parse_whole(parts[1], "the offset", 0, INT32_MAX);
  if (place.offset % 4 != 0) throw InputError("the offset must be a multiple of 4");
  return place;
}

std::array<Count, 3> read_items(const Json& json) {
  const Json axes = json.is_array() ? json : Json::array({json});
  require(!axes.empty() && axes.size() <= 3, "a count, or a list of up to three for x, y and z");
  std::array<Count, 3> items{};
  std::ranges::transform(axes, items.begin(), read_count);
  return items;
}

void check_together(const Json& step) {
  for (const char* key : {"vertex_entry", "vertices", "instances", "topology", "attributes", "depth_test"}) {
    if (step.contains(key) && !step.contains("vertex"))
      throw KeyError(key, R"(it needs "vertex", the draw's vertex shader)");
  }
  for (const auto& [one, other] : {std::pair("indirect", "items"),
                                   {"indirect", "vertices"},
                                   {"indirect", "instances"},
                                   {"indirect", "covers"},
                                   {"items", "covers"}}) {
    if (step.contains(one) && step.contains(other))
      throw KeyError(other, fmt::format(R"("{}" takes its place: give only one)", one));
  }
}

}  // namespace

StepEntry read_step(const Json& json) {
  const Json given = without_nulls(json);
  StepEntry step;
  std::filesystem::path vertex;
  std::string vertex_entry;
  const auto bound = [](const Json& value) {
    return read_text(value, "an image, a sampler, both, or a buffer");
  };
  read_keys(
      given,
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
       {"items", [&](const Json& value) { step.items = read_items(value); }},
       {"indirect", [&](const Json& value) { step.indirect = read_place(value, false); }},
       {"vertex", [&](const Json& value) { vertex = read_path(value); }},
       {"vertex_entry",
        [&](const Json& value) { vertex_entry = read_text(value, "the entry point's name"); }},
       {"vertices", [&](const Json& value) { step.vertices = read_count(value); }},
       {"instances", [&](const Json& value) { step.instances = read_count(value); }},
       {"topology",
        [&](const Json& value) {
          step.topology =
              std::array{VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
                         VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST}[read_choice(
                  value, "topology", {"triangles", "strip", "lines", "points"})];
        }},
       {"attributes",
        [&](const Json& value) {
          step.attributes = read_map(without_nulls(value), R"({"0": "drops+16"})",
                                     [](const Json& each) { return read_place(each, true); });
        }},
       {"blend",
        [&](const Json& value) {
          step.blend =
              static_cast<gpu::Blend>(1 + read_choice(value, "blend", {"alpha", "premultiplied", "add"}));
        }},
       {"depth_test", [&](const Json& value) { step.depth_test = read_flag(value); }},
       {"target", [&](const Json& value) { step.target = read_text(value, "the image that is drawn"); }}});
  if (step.shader.file.empty())
    throw KeyError("shader", "it is missing: give a file of SPIR-V, GLSL or HLSL");
  check_together(given);
  if (!vertex.empty()) step.vertex = step.shader.as_vertex(vertex, vertex_entry);
  return step;
}

}  // namespace rainbench::own
