#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/gpu/device.h"

namespace rainbench::gpu {

using Spirv = std::vector<std::uint32_t>;

// SPIR-V by shader name ("lens_tuned"), to use in place of the embedded.
using ShaderOverrides = std::map<std::string, Spirv, std::less<>>;

struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

// Compiled shaders by name, and their GLSL by path below kernels/ ("lens/lens_tuned.comp").
std::span<const EmbeddedFile> embedded_shaders();
std::span<const EmbeddedFile> embedded_sources();

// Throws Error for an unknown name.
Spirv embedded_spirv(std::string_view name);

// Sets a shader's constants SHORT_PATH and IN_PLACE (common.glsl), `inset` (inset.glsl), `sheltered`
// (shelter.glsl), `narrow_texels` (rounding.glsl) and `unshared` (sheets_tuned.comp), if it has them. Each is
// a bit. The other three shape a group that draws a bin of streaks.
enum class Path {
  general,
  shortened,
  inset,
  shortened_inset,
  in_place,
  sheltered = 8,
  narrow_texels = 16,
  group_of_256 = 32,
  group_of_512 = 64,
  long_batches = 128,
  unshared = 256
};

constexpr Path path_of(bool shortened, bool inset) {
  if (inset) return shortened ? Path::shortened_inset : Path::inset;
  return shortened ? Path::shortened : Path::general;
}
constexpr Path operator|(Path one, Path other) {
  return static_cast<Path>(static_cast<int>(one) | static_cast<int>(other));
}
constexpr bool includes(Path path, Path bit) { return (static_cast<int>(path) & static_cast<int>(bit)) != 0; }
constexpr bool is_shortened(Path path) { return includes(path, Path::shortened); }
constexpr bool is_inset(Path path) { return includes(path, Path::inset); }

// A sampled image comes with its sampler, and a texture without.
enum class BindingKind { storage_buffer, storage_image, sampled_image, texture, sampler, uniform_buffer };
std::string to_string(BindingKind kind);

struct Slot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  [[nodiscard]] std::string text() const { return std::to_string(set) + '.' + std::to_string(binding); }
};

struct ShaderBinding {
  std::string name;  // empty if it was stripped
  BindingKind kind = BindingKind::storage_buffer;
  Slot slot;
  std::uint32_t bytes = 0;  // of a uniform buffer
};

struct PushConstant {
  std::string name;
  std::string type;  // as GLSL spells it
  std::uint32_t offset = 0;
};

struct ShaderInterface {
  std::string entry = "main";
  bool draws = false;  // it is a fragment shader, and no compute shader
  // By their places in the list that a recorder is given. reflect() puts binding n of set 0 in place n.
  std::map<std::uint32_t, ShaderBinding> bindings;
  std::vector<PushConstant> push_constants;
  std::uint32_t push_bytes = 0;
  std::array<std::uint32_t, 3> group_size{1, 1, 1};
  // The work items that one group covers: its size, unless the shader declares a footprint (common.glsl).
  std::array<std::uint32_t, 3> footprint{1, 1, 1};
  std::vector<std::uint32_t> formatless;  // the storage images that take the format of whatever is bound
  bool takes_target_format = false;       // it declares the constant of common/target.glsl
  bool takes_inset = false;               // and that of common/inset.glsl
  bool takes_in_place = false;            // and IN_PLACE
  bool takes_short_path = false;          // and SHORT_PATH
  bool takes_shelter = false;             // and that of streaks/shelter.glsl
  // These two are from reflect() alone.
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  std::set<std::string> locations;  // "in 0", "out 1"
};

struct Shader : ShaderInterface {
  std::string name;
  Spirv spirv;
};

// Takes valid SPIR-V. Throws Error if it is no compute, vertex or fragment shader named main, or binds what
// we cannot.
ShaderInterface reflect(std::span<const std::uint32_t> spirv);

}  // namespace rainbench::gpu
