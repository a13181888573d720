#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernels/gpu/pipeline.h"
#include "passes/own/manifest/image_format.h"
#include "passes/own/source/request.h"
#include "passes/own/spirv/scalar.h"
#include "reference/params/settings.h"
#include "reference/params/types.h"

// A user's pass as its file states it. docs/own-passes.md explains the keys.
namespace rainbench::own {

inline constexpr std::uint64_t max_manifest_bytes = 1 << 20;

// A number, or the name of some.
struct Term {
  std::variant<double, std::string> given;
  std::optional<Scalar::Kind> type;  // none for that of the member
};
using Value = std::vector<Term>;

// The product of numbers and parameters.
struct Count {
  double factor = 1;
  std::vector<std::string> names;
};

struct BufferEntry {
  Count count;
  std::uint32_t stride = 0;  // without one, `count` is in bytes
  std::filesystem::path file;
  bool clear = false;
};

// "drops+16 instance"
struct BufferPlace {
  std::string buffer;
  std::uint32_t offset = 0;
  bool per_instance = false;
};

struct ImageEntry {
  double scale = 1;
  std::optional<Extent> size;
  std::optional<ImageFormat> format;
  std::filesystem::path file;  // empty for an intermediate
  bool keep = false;
};

// What is null is left out.
struct StepEntry {
  ShaderRequest shader;  // its paths start from the manifest's folder
  std::map<std::string, std::string> bind;
  std::map<std::string, Value> values;
  std::map<std::string, double> constants;
  std::optional<Extent> covers;
  std::optional<std::string> target;
  std::optional<std::array<Count, 3>> items;
  std::optional<BufferPlace> indirect;
  gpu::Blend blend = gpu::Blend::none;
  // Of a draw of its own vertices.
  std::optional<ShaderRequest> vertex;
  std::optional<Count> vertices;
  std::optional<Count> instances;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  std::map<std::string, BufferPlace> attributes;
  bool depth_test = false;

  std::string key;  // "steps[0]"
  bool is_setup = false;
};

struct Manifest {
  std::string name;
  std::string implements;
  std::filesystem::path reference;
  std::vector<Parameter> parameters;
  std::map<std::string, ImageEntry> images;
  std::map<std::string, BufferEntry> buffers;
  std::uint32_t warm_up = 0;
  std::vector<StepEntry> steps;  // those of the set-up come first

  [[nodiscard]] bool has_particles() const;
};

// Checks all that needs no other file. Throws InputError that names the key.
Manifest parse_manifest(std::string_view json);

// Throws InputError unless it is fit for a macro's name and text.
void check_define(const std::string& name, const std::string& text);
// The nearest to this that a pass may be called.
std::string as_name(std::string text);

}  // namespace rainbench::own
