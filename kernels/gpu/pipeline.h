#pragma once

#include <map>
#include <string>

#include "kernels/gpu/device.h"

namespace rainbench::gpu {

VkDescriptorType descriptor_type(BindingKind kind);

class Pipeline {
 public:
  Pipeline(const Device& device, std::string name, const Spirv& spirv, Path path = Path::general,
           VkPipelineCreateFlags flags = 0, Format target = Format::rgba16f);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ShaderInterface& shader() const { return shader_; }
  [[nodiscard]] const Spirv& spirv() const { return spirv_; }
  [[nodiscard]] Path path() const { return path_; }
  [[nodiscard]] Format target() const { return target_; }
  [[nodiscard]] VkPipeline handle() const { return pipeline_.get(); }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] VkDescriptorSetLayout set_layout() const { return set_layout_.get(); }

  // Registers, instruction counts and the like, under the driver's own names. Empty if it offers none.
  [[nodiscard]] const std::map<std::string, double>& statistics() const { return statistics_; }

 private:
  friend struct GuestPipeline;
  Pipeline() = default;
  std::string name_;
  ShaderInterface shader_;
  Spirv spirv_;
  Path path_ = Path::general;
  Format target_ = Format::rgba16f;
  Handle<VkDescriptorSetLayout> set_layout_;
  Handle<VkPipelineLayout> layout_;
  Handle<VkPipeline> pipeline_;
  std::map<std::string, double> statistics_;
};

}  // namespace rainbench::gpu
