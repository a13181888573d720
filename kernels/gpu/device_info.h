#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <optional>
#include <string>
#include <algorithm>

#include "reference/params/types.h"

namespace rainbench::gpu {

struct DeviceLimits {
  std::uint32_t image_side = 0;
  std::uint64_t storage_buffer_bytes = 0;
  std::uint32_t group_invocations = 0;
  std::uint32_t groups_per_axis = 0;
  std::uint32_t shared_bytes = 0;
  std::uint32_t push_constant_bytes = 0;
  std::uint32_t subtexel_bits = 0;
  std::uint32_t subgroup_size = 0;
  VkSubgroupFeatureFlags subgroup_operations = 0;  // in compute shaders
  std::uint64_t memory_bytes = 0;                  // of the largest device-local heap
  // Set for a driver that silently ends a shader's loops after this many iterations in all.
  std::optional<std::uint32_t> loop_iterations;
  std::uint64_t memory_budget_bytes = UINT64_MAX;  // what other programs leave of the heap
  bool few_registers = false;                      // sets the shaders' constant of this name (common.glsl)
  std::uint32_t framebuffer_side = UINT32_MAX;
  std::uint32_t useful_group = 128;  // the most invocations that are faster in one group than in several

  [[nodiscard]] bool can_draw(Extent size) const {
    return std::max(size.width, size.height) <= framebuffer_side;
  }
  [[nodiscard]] std::uint64_t usable_memory_bytes() const {
    return std::min(memory_bytes, memory_budget_bytes);
  }
};

struct DeviceInfo {
  std::uint32_t index = 0;
  std::string name;
  std::string type;  // "discrete", "integrated", "virtual", "software" or "other"
  std::string driver;
  std::string driver_version;
  std::string api_version;
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  DeviceLimits limits;
  std::uint32_t queue_family = 0;  // the first with compute
  std::uint32_t timestamp_bits = 0;
  double timestamp_period_ns = 0;
  std::string unusable;               // why the kernels cannot run on it; empty if they can
  bool writes_without_format = true;  // it has shaderStorageImageWriteWithoutFormat
  bool reads_without_format = false;  // and shaderStorageImageReadWithoutFormat
  std::uint64_t buffer_image_granularity = 1;
  bool queue_has_graphics = false;
  VkPhysicalDeviceProperties reported{};  // as the driver gave them

  // An axis may take more than `groups_per_axis`, unless that has been lowered.
  [[nodiscard]] std::uint32_t most_groups(std::uint32_t axis) const {
    const auto& each = reported.limits.maxComputeWorkGroupCount;
    return limits.groups_per_axis < std::ranges::min(each) ? limits.groups_per_axis : each[axis];
  }
  [[nodiscard]] bool software() const { return type == "software"; }
};

DeviceInfo describe_device(PFN_vkGetInstanceProcAddr load, VkInstance instance, VkPhysicalDevice physical);

}  // namespace rainbench::gpu
