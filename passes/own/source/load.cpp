#include "passes/own/source/load.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "passes/own/source/dialect.h"
#include "passes/own/source/opengl.h"
#include "passes/own/spirv/validate.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/process.h"
#include "support/text.h"

namespace rainbench::own {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadedShader, spirv, shadertoy, webgl, declared, initial)

namespace {

// glslc on the copies of one source.
class Compiler {
 public:
  Compiler(const ShaderRequest& request, const Sources& sources, Language language)
      : sources_(&sources), language_(language) {
    const std::optional<std::filesystem::path> glslc = os::find_program("glslc");
    if (!glslc) throw InputError("source needs glslc on the PATH: install it, or give SPIR-V");
    command_ = {glslc->string(), "--target-env=vulkan1.1", "-x",
                language == Language::hlsl ? "hlsl" : "glsl"};
    if (language != Language::hlsl)
      command_.insert(command_.end(), {"-fauto-bind-uniforms", "-fauto-map-locations"});
    for (const auto& [name, value] : request.defines) command_.push_back(fmt::format("-D{}={}", name, value));
  }
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string preprocess() const { return run({"-E"}, {}, "source"); }

  [[nodiscard]] std::string compile(const EntryPoint& entry, const Adaptation& adaptation) const {
    const char* stage = std::array{"compute", "fragment", "vertex"}.at(static_cast<std::size_t>(entry.stage));
    return run({fmt::format("-fshader-stage={}", stage), "-fentry-point=" + entry.name}, adaptation,
               fmt::format("a {} shader", stage));
  }

 private:
  [[nodiscard]] std::string run(std::vector<std::string> words, const Adaptation& adaptation,
                                std::string_view taken_for) const {
    // glslc follows includes to any depth, and ends without a word when its memory does.
    constexpr std::size_t most_memory = std::size_t{1} << 30, most_lines = 8;
    const std::filesystem::path output = folder_ / "output";
    words.insert(words.begin(), command_.begin(), command_.end());
    words.insert(words.end(), {sources_->write(folder_, adaptation.before, adaptation.after).string(), "-o",
                               output.string()});
    os::Child child(words, {}, most_memory);
    const os::Child::Ending ending = child.finish(std::chrono::minutes(2));
    if (ending.exit_status == 0) return read_file(output, max_shader_bytes);
    std::vector<std::string> said = split(trim(sources_->restore_names(child.take_output(), folder_)), '\n');
    if (said.front().empty()) said = {"It said nothing. Does a file include itself without a guard?"};
    std::erase_if(said,
                  [](const std::string& line) { return line.find(": warning: ") != std::string::npos; });
    if (said.size() > most_lines) said.erase(said.begin() + most_lines - 1, said.end() - 1);
    throw InputError(
        fmt::format("glslc, which took it for {} in {}, {}:\n{}", taken_for,
                    std::array{"GLSL", "HLSL", "Shadertoy's GLSL"}.at(static_cast<std::size_t>(language_)),
                    ending.description, join(said, "\n")));
  }

  const Sources* sources_;
  Language language_;
  std::vector<std::string> command_;
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() /
      fmt::format("rainbench-{:x}{:x}", std::random_device()(), std::random_device()());
};

std::set<std::string> names_outside_functions(const Sources& sources) {
  std::set<std::string> names;
  for (const Code& code : sources.files) {
    for (std::size_t at = 0; at < code.tokens().size(); ++at) {
      const Token& token = code.tokens()[at];
      if (token.is_name() && !token.in_function && code.at(at + 1).find_first_of(";:,[=") == 0)
        names.emplace(token.text);
    }
  }
  return names;
}

LoadedShader compile(const ShaderRequest& request, Sources& sources, Language language) {
  const Compiler compiler(request, sources, language);
  EntryPoint entry = entry_point_of(request, language, sources);
  if (!entry.sure) entry = entry_point_of(request, language, Sources(compiler.preprocess()));
  const Adaptation adaptation =
      language == Language::hlsl ? Adaptation{} : adapt_to_vulkan(sources, language, entry.stage);
  return {valid_spirv(compiler.compile(entry, adaptation)), language == Language::shadertoy,
          !adaptation.before.empty(), names_outside_functions(sources), adaptation.initial};
}

}  // namespace

LoadedShader load_shader(const ShaderRequest& request) {
  const std::string bytes = read_file(request.file, max_shader_bytes);
  if (bytes.starts_with("\x03\x02\x23\x07") || to_lower(request.file.extension().string()) == ".spv") {
    if (request.stage != Stage::vertex && (!request.defines.empty() || !request.include.empty()))
      throw InputError(R"(it is SPIR-V, so "defines" and "include" can change nothing)");
    return {valid_spirv(bytes)};
  }
  Sources sources(request);
  if (sources.may_be_endless())
    throw InputError(
        "a file includes itself, directly or through others: guard it with #ifndef or #pragma once");
  const Language language = language_of(request, sources);
  try {
    return compile(request, sources, language);
  } catch (const InputError&) {
    if (const std::string hint = hint_at_language(language, sources); !hint.empty() && !request.language)
      throw InputError(hint);
    throw;
  }
}

ShaderCache::ShaderCache(const std::string& text) { nlohmann::json::parse(text).get_to(loaded_); }

std::string ShaderCache::text() const { return nlohmann::json(loaded_).dump(); }

const LoadedShader& ShaderCache::load(const ShaderRequest& request) {
  Digest digest;
  digest.add(fmt::format("{}\n{}\n{} {}\n", request.file.string(), request.entry,
                         request.language ? static_cast<int>(*request.language) : -1,
                         request.stage ? static_cast<int>(*request.stage) : -1));
  for (const auto& [name, value] : request.defines) digest.add(fmt::format("{}={}\n", name, value));
  for (const std::filesystem::path& folder : request.include) digest.add(folder.string() + '\n');
  if (!loaded_.contains(digest.hex())) loaded_[digest.hex()] = load_shader(request);
  return loaded_.at(digest.hex());
}

}  // namespace rainbench::own
