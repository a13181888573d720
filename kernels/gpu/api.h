#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>
#include <utility>

// clang-format off
#define RAINBENCH_DEVICE_FUNCTIONS(X) \
  X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBeginCommandBuffer) \
  X(vkBindBufferMemory) X(vkBindImageMemory) X(vkCmdBeginRenderPass) X(vkCmdBindDescriptorSets) \
  X(vkCmdBindPipeline) X(vkCmdClearColorImage) X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) \
  X(vkCmdCopyImageToBuffer) X(vkCmdDispatch) X(vkCmdDispatchBase) X(vkCmdDraw) \
  X(vkCmdBindIndexBuffer) X(vkCmdDrawIndexed) \
  X(vkCmdBindVertexBuffers) X(vkCmdDispatchIndirect) X(vkCmdDrawIndirect) X(vkCmdCopyImage) X(vkCmdEndRenderPass) \
  X(vkCmdFillBuffer) X(vkCmdPipelineBarrier) X(vkCmdPushConstants) X(vkCmdResetQueryPool) X(vkCmdSetScissor) \
  X(vkCmdSetViewport) X(vkCmdWriteTimestamp) X(vkCreateBuffer) X(vkCreateCommandPool) \
  X(vkCreateComputePipelines) X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateFence) \
  X(vkCreateFramebuffer) X(vkCreateGraphicsPipelines) X(vkCreateImage) X(vkCreateImageView) \
  X(vkCreatePipelineLayout) X(vkCreateQueryPool) X(vkCreateRenderPass) X(vkCreateSampler) \
  X(vkCreateShaderModule) X(vkDestroyBuffer) X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) \
  X(vkDestroyDescriptorSetLayout) X(vkDestroyFence) X(vkDestroyFramebuffer) X(vkDestroyImage) \
  X(vkDestroyImageView) X(vkDestroyPipeline) X(vkDestroyPipelineLayout) X(vkDestroyQueryPool) \
  X(vkDestroyRenderPass) X(vkDestroySampler) X(vkDestroyShaderModule) X(vkEndCommandBuffer) X(vkFreeMemory) \
  X(vkGetBufferMemoryRequirements) X(vkGetDeviceQueue) X(vkGetImageMemoryRequirements) \
  X(vkGetPipelineExecutablePropertiesKHR) X(vkGetPipelineExecutableStatisticsKHR) X(vkGetQueryPoolResults) \
  X(vkMapMemory) X(vkQueueSubmit) X(vkResetDescriptorPool) X(vkResetFences) X(vkUpdateDescriptorSets) \
  X(vkWaitForFences)
// clang-format on

namespace rainbench::gpu {

// The library calls Vulkan only through this table, so it works beside any way of loading Vulkan.
struct Api {
#define RAINBENCH_DECLARE(name) PFN_##name name = nullptr;
  RAINBENCH_DEVICE_FUNCTIONS(RAINBENCH_DECLARE)
  RAINBENCH_DECLARE(vkCmdBeginDebugUtilsLabelEXT)
  RAINBENCH_DECLARE(vkCmdEndDebugUtilsLabelEXT)
#undef RAINBENCH_DECLARE
};

// Throws the error of errors.h that fits `result`, unless it is VK_SUCCESS.
void check(VkResult result, std::string_view action);

// The device that objects belong to.
struct Owner {
  VkDevice device = VK_NULL_HANDLE;
  bool abandoned = false;  // work that never ended may still use any object, so none is destroyed
};

// Owns one object of a device.
template <class Object>
class Handle {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Object, const VkAllocationCallbacks*);

  Handle() = default;
  Handle(const Owner& owner, Object object, Destroy destroy)
      : owner_(&owner), object_(object), destroy_(destroy) {}
  Handle(Handle&& other) noexcept { swap(other); }
  Handle& operator=(Handle&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Handle() {
    if (object_ != VK_NULL_HANDLE && !owner_->abandoned) destroy_(owner_->device, object_, nullptr);
  }

  [[nodiscard]] Object get() const { return object_; }

 private:
  void swap(Handle& other) noexcept {
    std::swap(owner_, other.owner_);
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
  }

  const Owner* owner_ = nullptr;
  Object object_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

}  // namespace rainbench::gpu
