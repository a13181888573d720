#pragma once

#include "passes/own/run/step_pipeline.h"

namespace rainbench::own {

// By the manifest's names.
using Views = std::map<std::string, gpu::ImageView>;

// A step's samplers and block values on the device, and its descriptors for each set of images.
class BoundStep {
 public:
  // Throws gpu::Unsupported.
  BoundStep(gpu::Device& device, const Step& step, const StepPipeline& pipeline,
            const std::vector<Views>& sets);

  // The bytes of each of the step's blocks.
  void set_blocks(gpu::Recorder& setup, std::vector<std::vector<std::byte>> blocks);
  void record(gpu::Recorder& recorder, std::size_t set) const;

 private:
  struct Set {
    std::vector<VkDescriptorSet> descriptors;
    Extent size;  // of the target
    gpu::Handle<VkFramebuffer> framebuffer;
  };

  void make_pool(const gpu::Device& device, std::size_t sets);
  [[nodiscard]] Set describe(const gpu::Device& device, const Views& views) const;
  void bind(gpu::Recorder& recorder, const Set& set, VkPipeline pipeline) const;
  void dispatch(gpu::Recorder& recorder, const Set& set) const;

  const Step* step_;
  const StepPipeline* pipeline_;
  std::vector<gpu::Handle<VkSampler>> samplers_;  // one for each resource
  std::map<std::size_t, gpu::Buffer> uniforms_;   // by block
  std::vector<std::byte> push_;
  gpu::Handle<VkDescriptorPool> pool_;
  std::vector<Set> sets_;
};

}  // namespace rainbench::own
