#pragma once

#include "kernels/gpu/pipeline.h"

namespace rainbench::gpu {

// Gives a pipeline that others have built a name and statistics, so that it is a stage like any other. It has
// no interface or layout, and a recorder cannot dispatch it.
struct GuestPipeline {
  static Pipeline adopt(const Device& device, std::string name, Handle<VkPipeline> pipeline,
                        VkShaderStageFlagBits stage);
};

}  // namespace rainbench::gpu
