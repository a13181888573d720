#include "passes/own/source/dialect.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/error.h"
#include "support/text.h"

namespace rainbench::own {
namespace {

// Any of its endings counts, as in "rain.comp.hlsl".
bool is_marked(const ShaderRequest& request, std::initializer_list<const char*> endings) {
  const std::string name = to_lower(request.file.filename().string()) + '.';
  return std::ranges::any_of(
      endings, [&](const char* each) { return name.find(fmt::format(".{}.", each)) != std::string::npos; });
}

std::string foreign(std::string_view language) {
  return fmt::format("it is {}, which glslc cannot compile: give its SPIR-V", language);
}

const std::map<std::string, std::string> foreign_endings{{"slang", "Slang"},
                                                         {"wgsl", "WGSL"},
                                                         {"shader", "ShaderLab or another engine's language"},
                                                         {"shaderlab", "ShaderLab"},
                                                         {"gdshader", "Godot's shading language"},
                                                         {"metal", "Metal"}};

template <class Test>
bool any_token(const std::deque<Code>& files, Test test) {
  return std::ranges::any_of(files,
                             [&](const Code& code) { return std::ranges::any_of(code.tokens(), test); });
}

// A function of HLSL that its heading marks for a stage.
struct Heading {
  std::string name;
  std::optional<Stage> stage;
  bool returns_value = false;
};

std::vector<Heading> headings_in(const Code& code) {
  std::vector<Heading> headings;
  Heading heading;
  for (std::size_t at = 0; at < code.tokens().size(); ++at) {
    const Token& token = code.tokens()[at];
    if (token.text == "numthreads") heading.stage = Stage::compute;
    if (to_lower(token.text).starts_with("sv_target") && !heading.name.empty())
      heading.stage = Stage::fragment;
    if (to_lower(token.text) == "sv_vertexid" || to_lower(token.text) == "sv_instanceid")
      heading.stage = Stage::vertex;
    if (!token.global) continue;
    if (token.is_name() && code.at(at + 1) == "(" && code.at(at - 1) != ":")
      heading = {std::string(token.text), heading.stage, code.at(at - 1) != "void"};
    if (token.text == "{" && !heading.name.empty()) headings.push_back(heading);
    if (token.text == ";" || token.text == "}") heading = {};
  }
  return headings;
}

EntryPoint hlsl_entry_point(const std::string& wanted, std::optional<Stage> stage,
                            const std::deque<Code>& files) {
  std::multimap<std::string, Heading> functions;
  std::set<std::string> marked;
  for (const Code& code : files) {
    for (const Heading& heading : headings_in(code)) {
      functions.emplace(heading.name, heading);
      const std::string name = to_lower(heading.name);
      const bool vertex =
          heading.stage == Stage::vertex ||
          (!heading.stage && (name.starts_with("vs") || name.ends_with("vs") || name.starts_with("vert")));
      if (stage == Stage::vertex
              ? vertex
              : !vertex && heading.stage && heading.stage == stage.value_or(*heading.stage))
        marked.insert(heading.name);
    }
  }
  EntryPoint entry{wanted.empty() ? "main" : wanted};
  if (wanted.empty() && !functions.contains("main") && marked.size() == 1) entry.name = *marked.begin();
  const auto found = functions.find(entry.name);
  if (found == functions.end()) {
    throw InputError(fmt::format("it has no function '{}': name its entry point with \"{}\"{}{}", entry.name,
                                 stage == Stage::vertex ? "vertex_entry" : "entry",
                                 marked.empty() ? "" : ", one of ",
                                 join(std::vector(marked.begin(), marked.end()), ", ")));
  }
  entry.stage = stage.value_or(found->second.stage.value_or(Stage::fragment));
  // A macro may stand for the group size, or choose among headings.
  const bool has_macros = any_token(files, [](const Token& token) { return token.text[0] == '#'; });
  entry.sure = stage || !has_macros ||
               ((found->second.stage || found->second.returns_value) && functions.count(entry.name) == 1);
  return entry;
}

}  // namespace

Language parse_language(const std::string& name) {
  const std::vector<std::string>& names = language_names;
  if (const auto found = std::ranges::find(names, name); found != names.end())
    return static_cast<Language>(found - names.begin());
  throw InputError(
      fmt::format("'{}' is none of {}. For any other language, give its SPIR-V", name, join(names, ", ")));
}

Stage parse_stage(const std::string& name) {
  const std::vector<std::string>& names = stage_names;
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw_unknown("stage", name, names);
  return static_cast<Stage>(found - names.begin());
}

Language language_of(const ShaderRequest& request, const Sources& sources) {
  if (request.language) return *request.language;
  if (is_marked(request, {"hlsl", "compute", "fx", "usf"})) return Language::hlsl;
  const std::string ending = to_lower(request.file.extension().string());
  if (const auto found = foreign_endings.find(ending.substr(ending.empty() ? 0 : 1));
      found != foreign_endings.end())
    throw InputError(foreign(found->second));
  return sources.has("mainImage", "(") && !sources.has("main", "(") ? Language::shadertoy : Language::glsl;
}

std::string hint_at_language(Language tried, const Sources& sources) {
  if (sources.has("SubShader")) return foreign("ShaderLab");
  if (sources.has("shader_type")) return foreign(foreign_endings.at("gdshader"));
  if (sources.has("@") && sources.has("fn")) return foreign("WGSL");
  const bool hlsl = any_token(sources.files, [](const Token& token) {
    return token.text == "numthreads" || token.text == "cbuffer" ||
           to_lower(token.text).starts_with("sv_target");
  });
  if (tried != Language::hlsl)
    return hlsl ? R"(it is not GLSL, and looks like HLSL: give "language": "hlsl")" : "";
  if (hlsl || !(sources.has("vec4") || sources.has("gl_GlobalInvocationID"))) return "";
  return fmt::format(R"(it is not HLSL, and looks like GLSL: give "language": "{}")",
                     sources.has("main", "(") ? "glsl" : "shadertoy");
}

EntryPoint entry_point_of(const ShaderRequest& request, Language language, const Sources& sources) {
  std::optional<Stage> stage = request.stage;
  if (!stage && is_marked(request, {"geom", "tesc", "tese"}))
    throw InputError("it is no compute, vertex or fragment shader");
  if (!stage && is_marked(request, {"vert"})) stage = Stage::vertex;
  if (language == Language::shadertoy) return {.stage = stage.value_or(Stage::fragment)};
  if (!stage && is_marked(request, {"frag", "comp"}))
    stage = is_marked(request, {"frag"}) ? Stage::fragment : Stage::compute;
  if (language == Language::hlsl) return hlsl_entry_point(request.entry, stage, sources.files);
  if (stage) return {.stage = *stage};
  const bool groups = any_token(sources.files, [](const Token& token) {
    return token.text.find("local_size_") != std::string_view::npos;
  });
  return {.stage = groups ? Stage::compute : Stage::fragment, .sure = !(groups && sources.declares_output())};
}

}  // namespace rainbench::own
