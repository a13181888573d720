#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/error.h"

namespace rainbench::own {

enum class Language { glsl, hlsl, shadertoy };
enum class Stage { compute, fragment, vertex };
inline const std::vector<std::string> language_names{"glsl", "hlsl", "shadertoy"};
inline const std::vector<std::string> stage_names{"compute", "fragment"};

// Both throw InputError.
Language parse_language(const std::string& name);
Stage parse_stage(const std::string& name);

// A shader's file, and what a manifest says of how to compile it.
struct ShaderRequest {
  std::filesystem::path file;
  std::string entry;
  std::optional<Language> language;
  std::optional<Stage> stage;
  std::map<std::string, std::string> defines;
  std::vector<std::filesystem::path> include;

  // That of the vertex shader which goes with this one.
  [[nodiscard]] ShaderRequest as_vertex(const std::filesystem::path& its_file,
                                        const std::string& its_entry) const {
    return {its_file, its_entry, language, Stage::vertex, defines, include};
  }
  // With paths that start from this folder.
  [[nodiscard]] ShaderRequest from(const std::filesystem::path& folder) const {
    ShaderRequest request = *this;
    request.file = folder / file;
    for (std::filesystem::path& each : request.include) each = folder / each;
    return request;
  }
};

// Runs `work`, and puts the shader's name before what goes wrong in it.
template <class Work>
auto about_shader(const ShaderRequest& request, Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("cannot use '" + request.file.string() + "': " + error.what());
  }
}

}  // namespace rainbench::own
