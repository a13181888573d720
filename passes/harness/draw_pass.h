#pragma once

#include <functional>

#include "kernels/gpu/recorder.h"
#include "passes/harness/calls.h"

namespace rainbench {

gpu::Handle<VkShaderModule> shader_module(const gpu::Device& device, const std::string& name,
                                          const gpu::Spirv& spirv);

// A render pass in which one triangle covers one target, of colour or of depth, in the GENERAL layout.
class DrawPass {
 public:
  DrawPass(const gpu::Device& device, VkFormat format, VkAttachmentLoadOp load);

  [[nodiscard]] gpu::Handle<VkPipeline> pipeline(const std::string& name, const gpu::Spirv& fragment_shader,
                                                 const std::string& entry, VkPipelineLayout layout,
                                                 VkPipelineCreateFlags flags = 0) const;
  [[nodiscard]] gpu::Handle<VkFramebuffer> framebuffer(VkImageView target, Extent size) const;

  // `bind` binds a pipeline and all that it reads. It records no barrier.
  void draw(gpu::Recorder& recorder, VkFramebuffer target, Extent size,
            const std::function<void()>& bind) const;

 private:
  const gpu::Device* device_;
  MoreCalls calls_;
  bool depth_;
  gpu::Handle<VkRenderPass> render_pass_;
};

}  // namespace rainbench
