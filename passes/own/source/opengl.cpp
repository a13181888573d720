#include "passes/own/source/opengl.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace rainbench::own {
namespace {

// WebGL leaves these words free.
constexpr const char* version_450 = R"(#version 450
#define sampler sampler_
#define sample sample_
#define buffer buffer_
#define shared shared_
#define patch patch_
#define precise precise_
)";

// Vulkan's two count from the draw's first, which is 0 here.
constexpr std::array<std::pair<std::string_view, const char*>, 2> vulkan_names{
    {{"gl_VertexID", "gl_VertexIndex"}, {"gl_InstanceID", "gl_InstanceIndex"}}};

constexpr const char* old_names = R"(
vec4 rainbench_texture(sampler2D s, vec2 p) { return texture(s, p); }
#ifdef GL_FRAGMENT_SHADER
vec4 rainbench_texture(sampler2D s, vec2 p, float bias) { return texture(s, p, bias); }
#define varying in
#else
#define varying out
#define attribute in
#endif
#define texture2D rainbench_texture
#define texture2DLod textureLod
#define texture2DLodEXT textureLod
)";

constexpr const char* old_output = "out vec4 rainbench_colour;\n#define gl_FragColor rainbench_colour\n";

// The site's y axis points up, and our images keep their top row first, so each read turns its y over.
constexpr const char* site_functions = R"(
vec2 rainbench_up(vec2 p) { return vec2(p.x, 1.0 - p.y); }
vec4 rainbench_texture(sampler2D s, vec2 p) { return texture(s, rainbench_up(p)); }
#ifdef GL_FRAGMENT_SHADER
vec4 rainbench_texture(sampler2D s, vec2 p, float bias) { return texture(s, rainbench_up(p), bias); }
out vec4 rainbench_colour;
vec2 rainbench_pixel() { return gl_FragCoord.xy; }
#endif
vec4 rainbench_fetch(sampler2D s, ivec2 p, int level) {
  return texelFetch(s, ivec2(p.x, textureSize(s, level).y - 1 - p.y), level);
}
vec4 rainbench_project(sampler2D s, vec3 p) { return texture(s, rainbench_up(p.xy / p.z)); }
vec4 rainbench_project(sampler2D s, vec4 p) { return texture(s, rainbench_up(p.xy / p.w)); }
vec4 rainbench_coordinates;
#define texture rainbench_texture
#define texture2D rainbench_texture
#define textureProj rainbench_project
#define textureLod(s, p, level) textureLod(s, rainbench_up(p), level)
#define textureGrad(s, p, x, y) textureGrad(s, rainbench_up(p), (x) * vec2(1, -1), (y) * vec2(1, -1))
#define textureOffset(s, p, by) textureOffset(s, rainbench_up(p), (by) * ivec2(1, -1))
#define textureLodOffset(s, p, level, by) textureLodOffset(s, rainbench_up(p), level, (by) * ivec2(1, -1))
#define texelFetch rainbench_fetch
#define texelFetchOffset(s, p, level, by) rainbench_fetch(s, (p) + (by), level)
#define textureGather textureGather_is_not_in_shadertoy
#define textureGradOffset textureGradOffset_is_not_supported
#define textureProjLod textureProjLod_is_not_supported
#define textureProjGrad textureProjGrad_is_not_supported
#define textureProjOffset textureProjOffset_is_not_supported
#define dFdy(x) (-dFdy(x))
#define gl_FragCoord rainbench_coordinates
#define main rainbench_unused_main
#ifndef HW_PERFORMANCE
#define HW_PERFORMANCE 1
#endif
)";

constexpr const char* site_fragment_main = R"(
#undef main
void main() {
  rainbench_coordinates = vec4(rainbench_pixel() * vec2(1, -1) + rainbench_size * vec2(0, 1), 0, 1);
  mainImage(rainbench_colour, rainbench_coordinates.xy);
}
)";

constexpr const char* site_compute_main = R"(
#undef main
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly image2D rainbench_target;
vec3 rainbench_encode(vec3 rainbench_c) {
  return mix(1.055 * pow(rainbench_c, vec3(1.0 / 2.4)) - 0.055, 12.92 * rainbench_c, lessThanEqual(rainbench_c, vec3(0.0031308)));
}
void main() {
  if (any(greaterThanEqual(vec2(gl_GlobalInvocationID), rainbench_size))) return;
  rainbench_coordinates = vec4((vec2(gl_GlobalInvocationID) + 0.5) * vec2(1, -1) + rainbench_size * vec2(0, 1), 0, 1);
  vec4 rainbench_colour = vec4(0, 0, 0, 1);
  mainImage(rainbench_colour, rainbench_coordinates.xy);
  if (rainbench_srgb) rainbench_colour.rgb = rainbench_encode(clamp(rainbench_colour.rgb, 0.0, 1.0));
  imageStore(rainbench_target, ivec2(gl_GlobalInvocationID), rainbench_colour);
}
)";

bool is_number_type(std::string_view word) {
  for (const std::string_view family : {"vec", "ivec", "uvec", "bvec", "dvec", "mat"}) {
    if (word.starts_with(family) && word.size() > family.size() &&
        word.find_first_not_of("234x", family.size()) == std::string_view::npos)
      return true;
  }
  return word == "float" || word == "int" || word == "uint" || word == "bool" || word == "double";
}

// A copy from the site may declare some of its names itself.
std::string site_uniforms(const Sources& sources) {
  std::set<std::string_view> declared;
  for (const Code& code : sources.files) {
    for (std::size_t at = 0; at < code.tokens().size(); ++at) {
      const std::string_view before = code.at(at - 1);
      if (!code.tokens()[at].in_function &&
          (is_number_type(before) || before.starts_with("sampler") || before == ","))
        declared.insert(code.at(at));
    }
  }
  std::string text = "uniform rainbench_site { vec2 rainbench_size; bool rainbench_srgb;";
  for (const auto& [name, type] : {std::pair("iResolution", "vec3"),
                                   {"iTime", "float"},
                                   {"iGlobalTime", "float"},
                                   {"iTimeDelta", "float"},
                                   {"iFrameRate", "float"},
                                   {"iFrame", "int"},
                                   {"iMouse", "vec4"},
                                   {"iDate", "vec4"},
                                   {"iChannelTime", "float[4]"},
                                   {"iChannelResolution", "vec3[4]"}}) {
    if (!declared.contains(name)) text += fmt::format(" {} {};", type, name);
  }
  text += " };";
  for (const char* name : {"iChannel0", "iChannel1", "iChannel2", "iChannel3"}) {
    if (!declared.contains(name)) text += fmt::format(" uniform sampler2D {};", name);
  }
  return text;
}

// Takes "= vec2(1, -0.5)" away from the tokens up to `end`, and gives its numbers; none if it is more than
// those.
std::vector<double> take_initial(Code& code, std::size_t equals, std::size_t end) {
  std::vector<double> numbers;
  bool plain = true;
  for (std::size_t at = equals; at < end; ++at) {
    const std::string word(code.at(at));
    code.replace(at, "");
    const bool number = !code.tokens()[at].is_name() && word.find_first_of("0123456789") != std::string::npos;
    if (number) numbers.push_back(std::strtod(word.c_str(), nullptr) * (code.at(at - 1) == "-" ? -1 : 1));
    if (word == "true" || word == "false") numbers.push_back(word == "true" ? 1 : 0);
    const bool sign = word == "-" && code.at(at - 1).find_first_of("=(,") == 0;
    const bool constructor = at == equals + 1 && is_number_type(word) && !word.starts_with("mat");
    plain &=
        number || sign || constructor || word == "true" || word == "false" || word.find_first_of("=(),") == 0;
  }
  return plain ? numbers : std::vector<double>();
}

// Each run of loose uniforms becomes one block where it stands, so conditions and types around it still hold.
class UniformGatherer {
 public:
  explicit UniformGatherer(Adaptation& adaptation) : adaptation_(&adaptation) {}

  void gather(Code& code) {
    bool in_block = false;
    for (std::size_t at = 0; at < code.tokens().size(); ++at) {
      if (code.at(at) == "struct") structs_.insert(code.at(at + 1));
      const std::optional<std::size_t> keyword = loose_keyword(code, at);
      if (!keyword) continue;
      for (; at < *keyword; ++at) code.replace(at, "");
      code.replace(at, in_block ? "" : fmt::format("uniform {}block{} {{", added_prefix, ++blocks_));
      at = take_initials(code, at);
      in_block = loose_keyword(code, at + 1).has_value();
      if (!in_block && at < code.tokens().size()) code.replace(at, "; };");
    }
  }

 private:
  // The place of its `uniform`, if a declaration of numbers starts here.
  [[nodiscard]] std::optional<std::size_t> loose_keyword(const Code& code, std::size_t at) const {
    if (at >= code.tokens().size() || !code.tokens()[at].global) return std::nullopt;
    if (code.at(at) == "layout") {
      while (!code.at(at).empty() && code.at(at++) != ")") {
      }
    }
    const std::string_view next = code.at(at + 1);
    const std::size_t type = at + (next == "lowp" || next == "mediump" || next == "highp" ? 2 : 1);
    const bool numbers = is_number_type(code.at(type)) || structs_.contains(code.at(type));
    return code.at(at) == "uniform" && numbers && code.at(type + 1) != "{" ? std::optional(at) : std::nullopt;
  }

  // Gives the place of the semicolon.
  std::size_t take_initials(Code& code, std::size_t at) {
    for (std::size_t equals = 0; at < code.tokens().size(); ++at) {
      const Token& token = code.tokens()[at];
      if (token.text == "=") equals = at;
      if (!token.global || (token.text != "," && token.text != ";")) continue;
      if (equals != 0) {
        // Conditions may choose among several, and then the manifest must.
        const std::vector<double> numbers = take_initial(code, equals, at);
        auto& known =
            adaptation_->initial.try_emplace(std::string(code.at(equals - 1)), numbers).first->second;
        if (known != numbers) known.clear();
      }
      equals = 0;
      if (token.text == ";") break;
    }
    return at;
  }

  Adaptation* adaptation_;
  std::set<std::string_view> structs_;
  int blocks_ = 0;
};

// Whether glslc would refuse it for its age.
bool is_old(const Sources& sources) {
  bool versioned = false;
  for (const Code& code : sources.files) {
    for (const Token& token : code.tokens()) {
      const std::vector<std::string_view> words = token.directive();
      versioned |= words.size() > 1 && words[0] == "version" && words[1] >= "140" && words[1] != "300";
    }
  }
  return !versioned || sources.has("gl_FragColor") || sources.has("varying") || sources.has("texture2D", "(");
}

}  // namespace

Adaptation adapt_to_vulkan(Sources& sources, Language language, Stage stage) {
  Adaptation adaptation;
  if (language == Language::shadertoy) {
    adaptation.before = version_450 + site_uniforms(sources) + site_functions;
    adaptation.after = stage == Stage::compute ? site_compute_main : site_fragment_main;
  } else if (is_old(sources)) {
    adaptation.before = std::string(version_450) + old_names;
    if (stage == Stage::fragment && !sources.declares_output()) adaptation.before += old_output;
  }
  UniformGatherer gatherer(adaptation);
  // An include's structs come before the uniforms of its includer.
  std::for_each(sources.files.rbegin(), sources.files.rend(), [&](Code& code) { gatherer.gather(code); });
  for (Code& code : sources.files) {
    for (std::size_t at = 0; at < code.tokens().size(); ++at) {
      for (const auto& [old, name] : vulkan_names) {
        if (code.at(at) == old) code.replace(at, name);
      }
      if (adaptation.before.empty()) continue;
      const std::vector<std::string_view> words = code.tokens()[at].directive();
      if (!words.empty() && words[0] == "version") code.replace(at, "");
      // So that a channel which it leaves keeps its start.
      if (stage == Stage::compute && code.at(at) == "out" && code.at(at - 2) == "mainImage")
        code.replace(at, "inout");
    }
  }
  return adaptation;
}

}  // namespace rainbench::own
