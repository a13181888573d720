#pragma once

#include "kernels/gpu/device.h"

// The calls that only drawing and users' steps need, and so the library's table lacks.
#define RAINBENCH_MORE_FUNCTIONS(X) \
  X(vkCmdBeginRenderPass)           \
  X(vkCmdDispatchBase)              \
  X(vkCmdDraw)                      \
  X(vkCmdEndRenderPass)             \
  X(vkCmdSetScissor)                \
  X(vkCmdSetViewport)               \
  X(vkCreateFramebuffer)            \
  X(vkCreateGraphicsPipelines)      \
  X(vkCreateRenderPass)             \
  X(vkDestroyFramebuffer)           \
  X(vkDestroyRenderPass)            \
  X(vkGetPhysicalDeviceFeatures)    \
  X(vkGetPhysicalDeviceProperties)

namespace rainbench {

struct MoreCalls {
  explicit MoreCalls(const gpu::DeviceHandles& handles){
#define RAINBENCH_LOAD(name) name = reinterpret_cast<PFN_##name>(handles.load(handles.instance, #name));
      RAINBENCH_MORE_FUNCTIONS(RAINBENCH_LOAD)
#undef RAINBENCH_LOAD
  }

#define RAINBENCH_DECLARE(name) PFN_##name name = nullptr;
  RAINBENCH_MORE_FUNCTIONS(RAINBENCH_DECLARE)
#undef RAINBENCH_DECLARE
};

}  // namespace rainbench
