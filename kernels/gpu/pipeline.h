#pragma once

#include <map>
#include <optional>
#include <string>

#include "kernels/gpu/shader.h"

namespace rainbench::gpu {

inline constexpr std::uint32_t most_descriptor_sets = 32, most_descriptors = 512;

VkDescriptorType descriptor_type(BindingKind kind);

// What decides the specialization constants of common.glsl, target.glsl and inset.glsl.
struct Constants {
  Path path = Path::general;
  Format target = Format::rgba16f;
};

// By their numbers. A shader that lacks one ignores it.
std::map<std::uint32_t, std::uint32_t> constants_of(const Device& device, Constants constants);

// How a draw's colour joins the target's.
enum class Blend { none, alpha, premultiplied, add, add_by_alpha };

// What a draw of its own vertices needs.
struct Mesh {
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkFormat tested_depth = VK_FORMAT_UNDEFINED;  // of a buffer that it is tested against, and does not write
  VkCompareOp passes_if = VK_COMPARE_OP_LESS_OR_EQUAL;
  bool in_slices = true;  // it draws the same when cut into ranges of instances or vertices
};

// What a draw needs beside its fragment shader.
struct Drawing {
  Spirv vertex;
  VkFormat target = VK_FORMAT_UNDEFINED;  // of colour or of depth
  VkAttachmentLoadOp load = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
  Blend blend = Blend::none;
  bool keeps_alpha = false;  // the target's
  std::optional<Mesh> mesh;  // none for a triangle that covers the target, and binds nothing
  std::string vertex_entry = "main";
  std::string vertex_name;  // of one of ours
};

struct PipelineInfo {
  Shader shader;
  std::optional<Constants> constants;  // none for a shader whose constants mean other things
  Drawing drawing;                     // for a shader that draws
  VkPipelineCreateFlags flags = 0;
};

// For compute or for drawing. Throws Unsupported for a shader that exceeds the device's limits.
class Pipeline {
 public:
  Pipeline(const Device& device, PipelineInfo info);
  // Of a compute shader that is written as ours are.
  Pipeline(const Device& device, std::string name, const Spirv& spirv, Constants constants = {})
      : Pipeline(device, {{reflect(spirv), std::move(name), spirv}, constants}) {}

  [[nodiscard]] const PipelineInfo& info() const { return info_; }
  [[nodiscard]] const Shader& shader() const { return info_.shader; }
  [[nodiscard]] const std::string& name() const { return shader().name; }

  // Registers, instruction counts and the like, under the driver's own names. Empty if it offers none.
  [[nodiscard]] const std::map<std::string, double>& statistics() const { return statistics_; }

 private:
  friend class Recorder;

  // Those that see the bindings and the push constants.
  [[nodiscard]] VkShaderStageFlags stages() const {
    if (info_.drawing.mesh) return VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    return shader().draws ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
  }
  void make_layout(const Device& device);
  void make_render_pass(const Device& device);
  VkResult make_compute(const Device& device, const VkPipelineShaderStageCreateInfo& stage,
                        VkPipeline& made) const;
  VkResult make_graphics(const Device& device, std::span<const VkPipelineShaderStageCreateInfo> stages,
                         VkPipeline& made) const;

  PipelineInfo info_;
  std::vector<Handle<VkDescriptorSetLayout>> set_layouts_;
  Handle<VkPipelineLayout> layout_;
  Handle<VkRenderPass> render_pass_;
  Handle<VkPipeline> pipeline_;
  std::map<std::string, double> statistics_;
};

}  // namespace rainbench::gpu
