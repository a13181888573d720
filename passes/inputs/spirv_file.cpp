#include "passes/inputs/spirv_file.h"

#include <fmt/core.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "passes/inputs/shader_source.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace rainbench {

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
