#include "runner/porting/porting.h"

#include <algorithm>
#include <map>

#include "kernels/gpu/errors.h"
#include "kernels/gpu/shader.h"
#include "runner/output/json.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench {
namespace {

using SourceTexts = std::map<std::string, std::string_view>;

// Looks beside the including file and then from the root, as glslc does.
void gather_with_includes(const std::filesystem::path& path, SourceTexts& gathered) {
  const std::span<const gpu::EmbeddedFile> sources = gpu::embedded_sources();
  const std::string name = path.lexically_normal().generic_string();
  const auto source = std::ranges::find(sources, name, &gpu::EmbeddedFile::name);
  if (source == sources.end() || !gathered.emplace(name, source->content).second) return;
  for (const std::string& line : split(source->content, '\n')) {
    if (!line.starts_with("#include")) continue;
    const std::string included = split(line, '"').at(1);
    gather_with_includes(path.parent_path() / included, gathered);
    gather_with_includes(included, gathered);
  }
}

Json interface_json(const std::string& shader, const gpu::ShaderInterface& interface) {
  Json json{{"name", shader},
            {"source", "source/" + shader_source_path(shader)},
            {"spirv", "spirv/" + shader + ".spv"},
            {"entry_point", "main"},
            {"group_size", interface.group_size},
            {"items_per_group", interface.footprint},
            {"bindings", Json::array()},
            {"push_constant_bytes", interface.push_bytes},
            {"push_constants", Json::array()}};
  for (const auto& [number, binding] : interface.bindings) {
    json["bindings"].push_back(
        {{"set", 0}, {"binding", number}, {"name", binding.name}, {"kind", gpu::to_string(binding.kind)}});
  }
  for (const gpu::PushConstant& constant : interface.push_constants) {
    json["push_constants"].push_back(
        {{"name", constant.name}, {"type", constant.type}, {"offset", constant.offset}});
  }
  return json;
}

}  // namespace

std::string shader_source_path(const std::string& shader) {
  for (const gpu::EmbeddedFile& source : gpu::embedded_sources()) {
    const std::filesystem::path path(source.name);
    if (path.stem() == shader && path.extension() != ".glsl") return std::string(source.name);
  }
  throw gpu::Error("no source is embedded for the shader " + shader);
}

void write_shader_source(const std::string& shader, const std::filesystem::path& folder) {
  SourceTexts sources;
  gather_with_includes(shader_source_path(shader), sources);
  for (const auto& [name, text] : sources) write_file(folder / "source" / name, text);
}

void write_shader_kit(const Pass& pass, const std::filesystem::path& folder) {
  Json shaders = Json::array();
  for (const std::string& shader : pass.shaders) {
    write_shader_source(shader, folder);
    const gpu::Spirv spirv = gpu::embedded_spirv(shader);
    write_file(folder / "spirv" / (shader + ".spv"),
               {reinterpret_cast<const char*>(spirv.data()), std::span(spirv).size_bytes()});
    shaders.push_back(interface_json(shader, gpu::reflect(spirv)));
  }
  write_file(folder / "interface.json", json_text({{"pass", pass.name}, {"shaders", shaders}}));
}

}  // namespace rainbench
