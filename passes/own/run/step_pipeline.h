#pragma once

#include "kernels/headless/logical_device.h"
#include "passes/harness/draw_pass.h"
#include "passes/own/program.h"

namespace rainbench::own {

VkDescriptorType descriptor_type(Resource::Kind kind);

// One step, compiled for the formats of one frame.
class StepPipeline {
 public:
  // The device keeps each that it has made. Throws gpu::Unsupported.
  static const StepPipeline& of(gpu::LogicalDevice& logical, const Program& program, const Step& step,
                                Format frame);

  StepPipeline(const gpu::Device& device, const Program& program, const Step& step, Format frame);

  [[nodiscard]] const MoreCalls& calls() const { return calls_; }
  [[nodiscard]] VkShaderStageFlagBits stage() const { return stage_; }
  [[nodiscard]] const std::vector<VkDescriptorSetLayout>& set_layouts() const { return set_layouts_; }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  // Of a fragment step.
  [[nodiscard]] const std::optional<DrawPass>& draw_pass() const { return draw_pass_; }
  [[nodiscard]] const gpu::Pipeline& pipeline() const { return *pipeline_; }

  // For dispatching these groups a part at a time.
  [[nodiscard]] gpu::Handle<VkPipeline> in_parts(std::array<std::uint32_t, 3> groups) const;

 private:
  void make_layout(const Step& step);
  [[nodiscard]] gpu::Handle<VkPipeline> compute_pipeline(const gpu::Spirv& spirv,
                                                         VkPipelineCreateFlags flags) const;

  const gpu::Device* device_;
  MoreCalls calls_;
  std::string name_;
  std::string entry_;
  VkShaderStageFlagBits stage_;
  gpu::Spirv spirv_;
  std::vector<gpu::Handle<VkDescriptorSetLayout>> owned_set_layouts_;
  std::vector<VkDescriptorSetLayout> set_layouts_;
  gpu::Handle<VkPipelineLayout> layout_;
  std::optional<DrawPass> draw_pass_;
  std::optional<gpu::Pipeline> pipeline_;
};

}  // namespace rainbench::own
