#pragma once

#include "kernels/headless/logical_device.h"
#include "passes/own/program.h"
#include "passes/own/run/calls.h"

namespace rainbench::own {

VkDescriptorType descriptor_type(Resource::Kind kind);

// One step, compiled for the formats of one frame.
class StepPipeline {
 public:
  // The device keeps each that it has made. Throws gpu::Unsupported.
  static const StepPipeline& of(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                Format frame);

  StepPipeline(const gpu::Device& device, const Program& program, const Step& step, Format frame);

  [[nodiscard]] const StepCalls& calls() const { return calls_; }
  [[nodiscard]] VkShaderStageFlagBits stage() const { return stage_; }
  [[nodiscard]] const std::vector<VkDescriptorSetLayout>& set_layouts() const { return set_layouts_; }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  [[nodiscard]] VkRenderPass render_pass() const { return render_pass_.get(); }
  [[nodiscard]] const gpu::Pipeline& pipeline() const { return *pipeline_; }

  // For dispatching these groups a part at a time.
  [[nodiscard]] gpu::Handle<VkPipeline> in_parts(std::array<std::uint32_t, 3> groups) const;

 private:
  void make_layout(const Step& step);
  void make_render_pass(const Step& step, Format format);
  [[nodiscard]] gpu::Handle<VkShaderModule> module_of(std::span<const std::uint32_t> spirv) const;
  [[nodiscard]] gpu::Handle<VkPipeline> compute_pipeline(const gpu::Spirv& spirv,
                                                         VkPipelineCreateFlags flags) const;
  [[nodiscard]] gpu::Handle<VkPipeline> graphics_pipeline(VkPipelineCreateFlags flags) const;

  const gpu::Device* device_;
  StepCalls calls_;
  std::string name_;
  std::string entry_;
  VkShaderStageFlagBits stage_;
  gpu::Spirv spirv_;
  std::vector<gpu::Handle<VkDescriptorSetLayout>> owned_set_layouts_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  gpu::Handle<VkPipelineLayout> layout_;
  gpu::Handle<VkRenderPass> render_pass_;
  std::optional<gpu::Pipeline> pipeline_;
};

}  // namespace rainbench::own
