#include "passes/inputs/shader_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <random>

#include "passes/inputs/spirv_file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/process.h"
#include "support/text.h"

namespace rainbench {
namespace {

std::string without_comments(std::string_view text) {
  std::string code;
  for (std::size_t at = 0; at < text.size();) {
    if (text.substr(at, 2) == "//") {
      at = text.find('\n', at);
    } else if (text.substr(at, 2) == "/*") {
      at = std::min(text.find("*/", at + 2), text.size()) + 2;
    } else {
      code += text[at++];
    }
  }
  return code;
}

// A source and what it includes, copied to a temporary folder without the byte-order marks that glslc
// refuses.
class SourceCopy {
 public:
  explicit SourceCopy(const std::filesystem::path& file)
      : original_(std::filesystem::absolute(file).lexically_normal()) {}
  SourceCopy(const SourceCopy&) = delete;
  SourceCopy& operator=(const SourceCopy&) = delete;
  ~SourceCopy() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  // Gives the code of all the files.
  std::string make() { return copy(original_); }
  [[nodiscard]] std::filesystem::path main_file() const { return folder_ / original_.relative_path(); }
  [[nodiscard]] std::filesystem::path output() const { return folder_ / "output.spv"; }

  [[nodiscard]] std::string with_real_paths(std::string message) const {
    const std::string prefix = folder_.string();
    for (std::size_t at = message.find(prefix); at != std::string::npos; at = message.find(prefix, at))
      message.erase(at, prefix.size());
    return message;
  }

 private:
  std::string copy(const std::filesystem::path& file) {
    const std::string text = read_text_file(file, max_shader_bytes);
    write_file(folder_ / file.relative_path(), text);
    std::string code = without_comments(text);
    for (const std::string& line : split(code, '\n')) {
      const std::vector<std::string> parts = split(line, '"');
      if (parts.size() < 3 || !parts[0].starts_with('#') || !parts[0].ends_with("include")) continue;
      const std::filesystem::path included = (file.parent_path() / parts[1]).lexically_normal();
      // glslc says what is missing, if it is needed.
      if (std::error_code ignored; std::filesystem::is_regular_file(included, ignored) &&
                                   !std::filesystem::exists(folder_ / included.relative_path(), ignored))
        code += copy(included);
    }
    return code;
  }

  std::filesystem::path original_;
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() /
      fmt::format("rainbench-{:x}{:x}", std::random_device()(), std::random_device()());
};

// Whether [numthreads] stands before the function.
bool has_group_size(const std::string& hlsl, const std::string& function) {
  for (std::size_t at = hlsl.find("numthreads"); at != std::string::npos;
       at = hlsl.find("numthreads", at + 1)) {
    std::string heading = hlsl.substr(at, hlsl.find('{', at) - at);
    std::erase_if(heading, [](unsigned char letter) { return std::isspace(letter) != 0; });
    if (heading.find("void" + function + '(') != std::string::npos) return true;
  }
  return false;
}

}  // namespace

std::string compile_source(const std::filesystem::path& file, const std::string& entry) {
  const std::string name = to_lower(file.filename().string()) + '.';
  const auto marked = [&](std::initializer_list<const char*> extensions) {
    return std::ranges::any_of(extensions, [&](const char* each) {
      return name.find(fmt::format(".{}.", each)) != std::string::npos;
    });
  };
  if (marked({"vert", "geom", "tesc", "tese"}))
    throw InputError("it is neither a compute nor a fragment shader");
  const std::optional<std::filesystem::path> glslc = os::find_program("glslc");
  if (!glslc) throw InputError("source needs glslc on the PATH: install it, or give SPIR-V");

  SourceCopy source(file);
  const std::string code = source.make();
  const bool hlsl = marked({"hlsl", "compute", "fx", "usf"});
  const std::string function = entry.empty() ? "main" : entry;
  const bool compute =
      !marked({"frag"}) && (marked({"comp"}) || (hlsl ? has_group_size(code, function)
                                                      : code.find("local_size_") != std::string::npos));
  std::vector<std::string> command{glslc->string(), "--target-env=vulkan1.1", "-x", hlsl ? "hlsl" : "glsl",
                                   compute ? "-fshader-stage=comp" : "-fshader-stage=frag"};
  if (hlsl) command.push_back("-fentry-point=" + function);
  command.insert(command.end(), {source.main_file().string(), "-o", source.output().string()});
  os::Child compiler(command);
  const os::Child::Ending ending = compiler.finish(std::chrono::minutes(2));
  const std::string said = source.with_real_paths(std::string(trim(compiler.take_output())));
  // In HLSL a missing entry point is only a warning, and gives an empty shader.
  if (said.find("Entry point not found") != std::string::npos)
    throw InputError(fmt::format("it has no function '{}': name its entry point with \"entry\"", function));
  if (ending.exit_status != 0) {
    throw InputError(fmt::format("glslc, which took it for {} {}, {}:\n{}",
                                 compute ? "a compute shader in" : "a fragment shader in",
                                 hlsl ? "HLSL" : "GLSL", ending.description, said));
  }
  return read_file(source.output(), max_shader_bytes);
}

}  // namespace rainbench
