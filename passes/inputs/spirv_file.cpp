#include "passes/inputs/spirv_file.h"

#include <fmt/core.h>

#include <cstring>
#include <random>
#include <spirv-tools/libspirv.hpp>

#include "support/error.h"
#include "support/files.h"
#include "support/os/process.h"
#include "support/text.h"

namespace rainbench {
namespace {

class DraftFile {
 public:
  DraftFile() = default;
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() /
      fmt::format("rainbench-{:x}{:x}.spv", std::random_device()(), std::random_device()());
};

// By ".comp" or ".frag" in the name, as glslc has it; else only a compute shader states a group size.
bool is_compute(const std::string& name, const std::string& source) {
  if (name.ends_with(".comp") || name.find(".comp.") != std::string::npos) return true;
  if (name.ends_with(".frag") || name.find(".frag.") != std::string::npos) return false;
  return source.find("numthreads") != std::string::npos || source.find("local_size_") != std::string::npos;
}

std::string compile_source(const std::filesystem::path& file, const std::string& entry) {
  const std::optional<std::filesystem::path> glslc = os::find_program("glslc");
  if (!glslc) throw InputError("source needs glslc on the PATH: install it, or give SPIR-V");
  const std::string name = to_lower(file.filename().string());
  const bool hlsl = name.ends_with(".hlsl");
  const DraftFile draft;
  std::vector<std::string> command{glslc->string(), "--target-env=vulkan1.1", "-x", hlsl ? "hlsl" : "glsl",
                                   is_compute(name, read_text_file(file, max_shader_bytes))
                                       ? "-fshader-stage=comp"
                                       : "-fshader-stage=frag"};
  if (hlsl && !entry.empty()) command.push_back("-fentry-point=" + entry);
  command.insert(command.end(), {std::filesystem::absolute(file).string(), "-o", draft.path.string()});
  os::Child compiler(command);
  const os::Child::Ending ending = compiler.finish(std::chrono::minutes(2));
  const std::string said(trim(compiler.take_output()));
  // In HLSL a missing entry point is only a warning, and gives an empty shader.
  if (said.find("Entry point not found") != std::string::npos)
    throw InputError(fmt::format("it has no function '{}': name its entry point with \"entry\"",
                                 entry.empty() ? "main" : entry));
  if (ending.exit_status != 0) throw InputError(fmt::format("glslc {}:\n{}", ending.description, said));
  return read_file(draft.path, max_shader_bytes);
}

}  // namespace

void check_spirv(const gpu::Spirv& spirv) {
  constexpr std::uint32_t spirv_1_5 = 0x10500;
  const bool newest = spirv.size() > 1 && spirv[1] > spirv_1_5;
  std::string complaint;
  spvtools::SpirvTools validator(newest ? SPV_ENV_VULKAN_1_3 : SPV_ENV_VULKAN_1_2);
  validator.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
        if (complaint.empty()) complaint = split(message, '\n').front();
      });
  if (!validator.Validate(spirv))
    throw InputError(fmt::format("it is not valid SPIR-V for Vulkan 1.{}: {}", newest ? 3 : 2, complaint));
  // The validator takes either order of bytes, and Vulkan only the machine's.
  constexpr std::uint32_t magic = 0x07230203;
  if (spirv.front() != magic) throw InputError("it is not valid SPIR-V for Vulkan: its bytes are swapped");
}

gpu::Spirv valid_spirv(const std::string& bytes) {
  gpu::Spirv words(bytes.size() / sizeof(std::uint32_t));
  if (words.empty() || bytes.size() % sizeof(std::uint32_t) != 0) {
    throw InputError(
        fmt::format("it is not valid SPIR-V: {} bytes are no whole number of words", bytes.size()));
  }
  std::memcpy(words.data(), bytes.data(), bytes.size());
  check_spirv(words);
  return words;
}

gpu::Spirv load_shader(const std::filesystem::path& file, const std::string& entry) {
  const std::string bytes = read_file(file, max_shader_bytes);
  const bool compiled =
      bytes.starts_with("\x03\x02\x23\x07") || to_lower(file.extension().string()) == ".spv";
  return valid_spirv(compiled ? bytes : compile_source(file, entry));
}

}  // namespace rainbench
