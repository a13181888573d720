#include "passes/inputs/shader_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <random>
#include <utility>

#include "passes/inputs/spirv_file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/os/process.h"
#include "support/text.h"

namespace rainbench {
namespace {

namespace fs = std::filesystem;

// glslc follows includes to any depth, and ends without a word when its memory does.
constexpr std::size_t most_for_includes = std::size_t{256} << 20;

// glslc on one source. It alone decides which files that includes.
class Compiler {
 public:
  struct Run {
    os::Child::Ending ending;
    std::string said;
    std::string output;
  };

  Compiler(fs::path glslc, const fs::path& file, bool hlsl)
      : glslc_(std::move(glslc)), file_(fs::absolute(file)), source_(file_), hlsl_(hlsl) {
    fs::create_directories(folder_);
  }
  Compiler(const Compiler&) = delete;
  Compiler& operator=(const Compiler&) = delete;
  ~Compiler() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  // The code of all the files, without comments. Empty if it has errors, which run() then gives.
  std::string preprocess() {
    std::string code = expand().output;
    if (!code.empty() && code.find("<bad token>") == std::string::npos) return code;
    // glslc refuses byte-order marks. So it tries copies without them, and is given each file that it misses.
    copy(file_);
    source_ = copy_of(file_);
    for (std::string earlier;;) {
      const Run tried = expand();
      if (tried.ending.exit_status == 0 || tried.said == std::exchange(earlier, tried.said))
        return tried.output;
      for (const std::string& line : split(tried.said, '\n')) supply(std::string(trim(line)));
    }
  }

  [[nodiscard]] Run run(std::vector<std::string> words, std::optional<std::size_t> most_memory = {}) const {
    const fs::path output = folder_ / "output";
    words.insert(words.begin(), {glslc_.string(), "--target-env=vulkan1.1", "-x", hlsl_ ? "hlsl" : "glsl"});
    words.insert(words.end(), {source_.string(), "-o", output.string()});
    os::Child child(words, {}, most_memory);
    Run done{child.finish(std::chrono::minutes(2)), std::string(trim(child.take_output()))};
    const std::string prefix = copies_.string();
    for (std::size_t at = done.said.find(prefix); at != std::string::npos; at = done.said.find(prefix, at))
      done.said.erase(at, prefix.size());
    if (done.ending.exit_status == 0) done.output = read_file(output, max_shader_bytes);
    return done;
  }

 private:
  [[nodiscard]] Run expand() const {
    Run done = run({"-E"}, most_for_includes);
    if (done.ending.exit_status == 0 || done.said.find("error") != std::string::npos) return done;
    throw InputError(
        "glslc comes to no end of its includes: a file includes itself, directly or through others. Guard "
        "each with #ifndef, since glslc ignores #pragma once");
  }

  // FILE:LINE: error: '#include' : Cannot find or open include file. for header name: NAME
  void supply(const std::string& complaint) const {
    constexpr std::string_view label = "for header name: ";
    const std::size_t place = complaint.find(": error: '#include'"), name = complaint.find(label);
    if (place == std::string::npos || name == std::string::npos) return;
    const fs::path includer = file_.root_name() / complaint.substr(0, complaint.rfind(':', place - 1));
    const fs::path missed = includer.parent_path() / complaint.substr(name + label.size());
    if (std::error_code ignored; fs::is_regular_file(missed, ignored)) copy(missed);
  }

  // With the folders and links on its way, so that ".." leads to the same file among the copies.
  void copy(const fs::path& file) const {
    fs::path real = file.root_path();
    for (const fs::path& part : file.relative_path()) {
      const fs::path step = real / part;
      fs::create_directories(copy_of(real));
      real = fs::canonical(step);
      if (std::error_code exists; fs::is_symlink(step))
        fs::create_directory_symlink(copy_of(real), copy_of(step), exists);
    }
    write_file(copy_of(real), read_text_file(file, max_shader_bytes));
  }

  [[nodiscard]] fs::path copy_of(const fs::path& path) const { return copies_ / path.relative_path(); }

  fs::path glslc_;
  fs::path file_;
  fs::path source_;  // the file, or its copy
  bool hlsl_;
  fs::path folder_ = fs::temp_directory_path() /
                     fmt::format("rainbench-{:x}{:x}", std::random_device()(), std::random_device()());
  fs::path copies_ = folder_ / "copies";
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

  const bool hlsl = marked({"hlsl", "compute", "fx", "usf"});
  Compiler compiler(*glslc, file, hlsl);
  // If the name gives the stage, one run of glslc does. What goes wrong in it is explained below.
  if (!hlsl && marked({"frag", "comp"})) {
    Compiler::Run run =
        compiler.run({marked({"frag"}) ? "-fshader-stage=frag" : "-fshader-stage=comp"}, most_for_includes);
    if (run.ending.exit_status == 0) return std::move(run.output);
  }
  const std::string code = compiler.preprocess();
  const std::string function = entry.empty() ? "main" : entry;
  const bool compute =
      !marked({"frag"}) && (marked({"comp"}) || (hlsl ? has_group_size(code, function)
                                                      : code.find("local_size_") != std::string::npos));
  std::vector<std::string> words{compute ? "-fshader-stage=comp" : "-fshader-stage=frag"};
  if (hlsl) words.push_back("-fentry-point=" + function);
  auto [ending, said, spirv] = compiler.run(words);
  // In HLSL a missing entry point is only a warning, and gives an empty shader.
  if (said.find("Entry point not found") != std::string::npos)
    throw InputError(fmt::format("it has no function '{}': name its entry point with \"entry\"", function));
  if (ending.exit_status != 0) {
    throw InputError(fmt::format("glslc, which took it for {} {}, {}:\n{}",
                                 compute ? "a compute shader in" : "a fragment shader in",
                                 hlsl ? "HLSL" : "GLSL", ending.description, said));
  }
  return std::move(spirv);
}

}  // namespace rainbench
