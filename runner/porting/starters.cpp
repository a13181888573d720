#include "runner/porting/porting.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kernels/gpu/shader.h"
#include "passes/own/values/values.h"
#include "reference/params/names.h"
#include "runner/output/json.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace rainbench {
namespace {

struct Texture {
  std::string name;
  std::string image;
  bool repeats = false;
};

struct Uniform {
  std::string type;  // as GLSL spells it
  std::string name;
  std::string value;  // empty if it is the name
};

struct StarterStep {
  std::vector<Texture> textures;
  std::vector<Uniform> uniforms;
  std::string target = "output";
};

// All steps of a pass run one shader, whose code is kernels/starters/PASS.glsl.
std::vector<StarterStep> steps_of(const std::string& pass) {
  const Texture scene{"scene", "input"};
  const auto floats = [](std::vector<Uniform> first, std::string_view names) {
    for (const std::string& name : split(names, ' ')) first.push_back({"float", name});
    return first;
  };
  const auto shrink = [](const std::string& from, const std::string& to) {
    return StarterStep{
        {{"source", from}}, {{"vec2", "size", to + ".size"}, {"vec2", "source_size", from + ".size"}}, to};
  };
  if (pass == "blur") return {shrink("input", "quarter"), shrink("quarter", "sixteenth")};
  if (pass == "lens") {
    return {{{scene, {"quarter", "quarter"}, {"sixteenth", "sixteenth"}},
             floats({{"vec2", "size"},
                     {"vec2", "quarter_size", "quarter.size"},
                     {"vec2", "sixteenth_size", "sixteenth.size"},
                     {"uint", "seed"}},
                    "wetness edge reach opacity")}};
  }
  if (pass == "splash") {
    return {{{scene, {"normals", "normals", true}},
             floats({{"vec2", "size"}, {"vec2", "impact"}, {"uint", "burst"}, {"uint", "seed"}},
                    "age alive strength tiling scroll page next_page page_blend shading vignette")}};
  }
  if (pass == "sheets")
    return {
        {{scene, {"streaks", "streaks", true}}, {{"vec3", "colour"}, {"vec3", "scroll"}, {"vec2", "size"}}}};
  return {};
}

std::string source_of(const std::string& name) {
  const auto files = gpu::embedded_sources();
  return std::string(
      std::ranges::find(files, "starters/" + name + ".glsl", &gpu::EmbeddedFile::name)->content);
}

std::string body_of(const std::string& pass) {
  return (pass == "lens" || pass == "splash" ? source_of("hash") + '\n' : "") + source_of(pass);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string members_of(const StarterStep& step, bool stores) {
  std::string text;
  for (const Uniform& uniform : step.uniforms) text += fmt::format("  {} {};\n", uniform.type, uniform.name);
  return stores ? text + "  uint encode_srgb;\n" : text;
}

const char* sampler_of(const Texture& texture) { return texture.repeats ? "linear-repeat" : "linear-clamp"; }
std::string sampler_variable(const Texture& texture) { return replaced(sampler_of(texture), "-", "_"); }

std::string glsl_shader(const std::string& pass, const StarterStep& step, bool compute) {
  std::string text = compute ? "#version 450\nlayout(local_size_x = 8, local_size_y = 8) in;\n\n"
                             : "#version 450\nlayout(location = 0) in vec2 in_uv;\nlayout(location = 0) out "
                               "vec4 out_colour;\n\n";
  text += fmt::format("layout(binding = 0) uniform Parameters {{\n{}}};\n", members_of(step, compute));
  std::size_t binding = 0;
  for (const Texture& texture : step.textures)
    text += fmt::format("layout(binding = {}) uniform sampler2D{} {};\n", ++binding,
                        texture.image == "normals" ? "Array" : "", texture.name);
  if (compute)
    text += fmt::format("layout(binding = {}, rgba16f) uniform writeonly image2D result;\n", ++binding);
  text += "\nfloat saturate(float x) { return clamp(x, 0.0, 1.0); }\n\n" + body_of(pass) + '\n';
  if (!compute) return text + "void main() { out_colour = shade(in_uv); }\n";
  return text + source_of("store") + R"(
void main() {
  vec2 p = vec2(gl_GlobalInvocationID.xy) + 0.5;
  if (p.x < size.x && p.y < size.y) imageStore(result, ivec2(p), to_store(shade(p / size)));
}
)";
}

// The shared code keeps to what differs between the languages only by its words.
std::string hlsl_shader(const std::string& pass, const StarterStep& step) {
  std::string text = fmt::format("[[vk::binding(0)]] cbuffer Parameters {{\n{}}};\n", members_of(step, true));
  std::string body = body_of(pass) + '\n' + source_of("store");
  std::size_t binding = 0;
  for (const Texture& texture : step.textures) {
    text += fmt::format("[[vk::binding({})]] Texture2D{}<float4> {};\n", ++binding,
                        texture.image == "normals" ? "Array" : "", texture.name);
    if (text.find(sampler_variable(texture)) == std::string::npos)
      text += fmt::format("[[vk::binding({})]] SamplerState {};\n", ++binding, sampler_variable(texture));
    body = replaced(body, fmt::format("textureLod({},", texture.name),
                    fmt::format("{}.SampleLevel({},", texture.name, sampler_variable(texture)));
  }
  text += fmt::format("[[vk::binding({})]] RWTexture2D<float4> result;\n\n{}", ++binding, body);
  for (const auto& [glsl, hlsl] : {std::pair("uvec", "uint"), {"vec", "float"}, {"mix(", "lerp("}})
    text = replaced(text, glsl, hlsl);
  return text + R"(
[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float2 p = float2(id.xy) + 0.5;
  if (p.x < size.x && p.y < size.y) result[id.xy] = to_store(shade(p / size));
}
)";
}

enum class Starter { compute, hlsl, fragment };

std::string manifest_of(const std::string& pass, Starter kind, const char* suffix, const char* extension) {
  Json manifest{{"name", "my-" + pass + suffix}, {"implements", pass}};
  for (const StarterStep& step : steps_of(pass)) {
    std::map<std::string, std::string> bind, values;
    for (const Texture& texture : step.textures) {
      bind[texture.name] = kind == Starter::hlsl ? texture.image : texture.image + ' ' + sampler_of(texture);
      if (kind == Starter::hlsl) bind[sampler_variable(texture)] = sampler_of(texture);
    }
    for (const Uniform& uniform : step.uniforms)
      values[uniform.name] = uniform.value.empty() ? uniform.name : uniform.value;
    Json& entry = manifest["steps"].emplace_back(Json{{"shader", pass + extension}});
    if (kind == Starter::fragment) {
      entry["target"] = step.target;
    } else {
      bind["result"] = step.target;
      values["encode_srgb"] = "encode_srgb";
    }
    entry.update({{"bind", bind}, {"values", values}});
  }
  return json_text(manifest);
}

using Files = std::map<std::string, std::string>;

bool is_particles(const std::string& pass) { return pass == "rain" || pass == "snow" || pass == "positions"; }

// One shader that places the particles, and for a draw one that shades their quads.
Files particle_starter(const std::string& pass) {
  const bool draws = pass != "positions";
  std::vector<Uniform> placing{{"uvec3", "travel"}, {"uint", "seed"},     {"vec3", "origin"},
                               {"uint", "clock"},   {"vec3", "velocity"}, {"float", "turbulence"},
                               {"vec2", "region"},  {"uint", "flags"},    {"uint", "count"}};
  const std::vector<Uniform> shading{{"vec3", "colour"}, {"vec2", "depth_line"}};
  if (draws) {
    extend(placing, {{"vec3", "row_right"},
                     {"float", "focal"},
                     {"vec3", "row_up"},
                     {"float", "radius"},
                     {"vec3", "row_forward"},
                     {"float", "streak_length", "length"},
                     {"vec2", "size"},
                     {"float", "sight"},
                     {"float", "opacity"}});
  }
  const auto start = [](const std::vector<Uniform>& uniforms, const char* block, int binding) {
    return fmt::format(
        "#version 450\n\nlayout(binding = {}) uniform {} {{\n{}}};\n\nfloat saturate(float x) {{ return "
        "clamp(x, 0.0, 1.0); }}\n\n",
        binding, block, members_of({{}, uniforms}, false));
  };
  const std::string places =
      start(placing, "Parameters", 0) + source_of("hash") + '\n' + source_of("regions") + '\n';
  Json step =
      draws ? Json{{"vertex", pass + ".vert"},
                   {"shader", pass + ".frag"},
                   {"topology", "strip"},
                   {"vertices", 4},
                   {"instances", "count"},
                   {"blend", "premultiplied"},
                   {"bind", {{"depth", "depth nearest-clamp"}}}}
            : Json{{"shader", "positions.comp"}, {"items", "count"}, {"bind", {{"Positions", "positions"}}}};
  if (draws) extend(placing, shading);
  for (const Uniform& uniform : placing)
    step["values"][uniform.name] = uniform.value.empty() ? uniform.name : uniform.value;
  const std::string manifest =
      json_text({{"name", "my-" + pass}, {"implements", pass}, {"steps", Json::array({step})}});
  if (!draws) return {{"compute.json", manifest}, {"positions.comp", places + source_of("positions")}};
  return {{"quads.json", manifest},
          {pass + ".vert", places + source_of("quad_corners")},
          {pass + ".frag", start(shading, "Shading", 2) + source_of("quad_pixels")}};
}

Files starters_of(const std::string& name) {
  if (is_particles(name)) return particle_starter(name);
  const std::vector<StarterStep> steps = steps_of(name);
  if (steps.empty()) return {};
  return {{name + ".comp", glsl_shader(name, steps.front(), true)},
          {name + ".hlsl", hlsl_shader(name, steps.front())},
          {name + ".frag", glsl_shader(name, steps.front(), false)},
          {"compute.json", manifest_of(name, Starter::compute, "", ".comp")},
          {"hlsl.json", manifest_of(name, Starter::hlsl, "-hlsl", ".hlsl")},
          {"fragment.json", manifest_of(name, Starter::fragment, "-fragment", ".frag")}};
}

}  // namespace

void write_starters(const Pass& pass, const std::filesystem::path& kit) {
  for (const auto& [file, text] : starters_of(pass.name)) write_file(kit / "own" / file, text);
}

std::string starters_readme(const Pass& pass, Format format) {
  std::string flags;
  for (const auto& [file, text] : starters_of(pass.name))
    flags += file.ends_with(".json") ? " --pass own/" + file : "";
  if (flags.empty()) return {};
  std::string derived =
      is_particles(pass.name)
          ? ""
          : "| `encode_srgb` | 1 where a compute step writes `srgb8`, and must encode it |\n";
  for (const own::Derived& value : own::derived_values(pass.name, {}, {}))
    derived += fmt::format("| `{}` | {} |\n", value.name, value.meaning);
  return fmt::format(R"md(

## Time and judge a shader of your own

Each manifest in `own/` is a port that runs as it is where `glslc` is installed. Edit one, or point its manifest at your own shader.

```sh
rainbench run{} --format {}
```

A manifest's `values` may name a parameter, a size (`size`, `texel`, `IMAGE.size`, `IMAGE.texel`) or one of these, which the
host works out:

| Name | Value |
| --- | --- |
{})md",
                     flags, to_string(format), trim(derived));
}

}  // namespace rainbench
