#pragma once

#include "kernels/gpu/device.h"

// The calls that only users' steps need, and so the library's table lacks.
#define RAINBENCH_STEP_FUNCTIONS(X)      \
  X(vkCmdBeginRenderPass)                \
  X(vkCmdDispatchBase)                   \
  X(vkCmdDraw)                           \
  X(vkCmdEndRenderPass)                  \
  X(vkCmdSetScissor)                     \
  X(vkCmdSetViewport)                    \
  X(vkCreateFramebuffer)                 \
  X(vkCreateGraphicsPipelines)           \
  X(vkCreateRenderPass)                  \
  X(vkDestroyFramebuffer)                \
  X(vkDestroyRenderPass)                 \
  X(vkGetPhysicalDeviceFeatures)         \
  X(vkGetPhysicalDeviceFormatProperties) \
  X(vkGetPhysicalDeviceProperties)

namespace rainbench::own {

struct StepCalls {
  explicit StepCalls(const gpu::DeviceHandles& handles){
#define RAINBENCH_LOAD(name) name = reinterpret_cast<PFN_##name>(handles.load(handles.instance, #name));
      RAINBENCH_STEP_FUNCTIONS(RAINBENCH_LOAD)
#undef RAINBENCH_LOAD
  }

#define RAINBENCH_DECLARE(name) PFN_##name name = nullptr;
  RAINBENCH_STEP_FUNCTIONS(RAINBENCH_DECLARE)
#undef RAINBENCH_DECLARE
};

}  // namespace rainbench::own
