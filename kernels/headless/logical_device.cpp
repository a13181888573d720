#include "kernels/headless/logical_device.h"

#include <fmt/core.h>
#include <volk.h>

#include "kernels/gpu/enumerate.h"
#include "kernels/headless/shader_needs.h"
#include "support/error.h"
#include "support/os/memory.h"

namespace rainbench::gpu {
namespace {

// What other programs leave. A device that shares the host's memory may offer more than is free, and the host
// needs as much again for frames and references.
std::uint64_t memory_budget(const Device& device) {
  std::uint64_t budget = UINT64_MAX;
  const auto offered = enumerate(VkExtensionProperties{}, vkEnumerateDeviceExtensionProperties,
                                 device.handles().physical, nullptr);
  if (has_extension(offered, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT heaps{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &heaps};
    vkGetPhysicalDeviceMemoryProperties2(device.handles().physical, &memory);
    for (std::uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; ++i) {
      const VkMemoryHeap& heap = memory.memoryProperties.memoryHeaps[i];
      if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0 && heap.size == device.limits().memory_bytes)
        budget = heaps.heapBudget[i];
    }
  }
  const bool shares = device.info().type == "integrated" || device.info().software();
  return shares ? std::min(budget, os::available_memory().value_or(UINT64_MAX) / 2) : budget;
}

void refuse_unless_it_fits(const Device& device, const Shader& shader) {
  const ShaderNeeds needs(shader.spirv, shader.group_size);
  const VkPhysicalDeviceProperties& properties = device.info().reported;
  std::string excess = needs.beyond(device.limits());
  for (std::size_t axis = 0; axis < 3 && excess.empty(); ++axis) {
    if (const std::uint32_t most = properties.limits.maxComputeWorkGroupSize[axis];
        needs.group_size[axis] > most)
      excess = fmt::format("needs groups of {} along {}, where the limit is {}", needs.group_size[axis],
                           "xyz"[axis], most);
  }
  constexpr std::uint32_t spirv_1_3 = 0x10300, spirv_1_5 = 0x10500;
  const std::uint32_t minor = shader.spirv[1] > spirv_1_5 ? 3 : shader.spirv[1] > spirv_1_3 ? 2 : 1;
  if (properties.apiVersion < VK_MAKE_API_VERSION(0, 1, minor, 0))
    excess = fmt::format("needs Vulkan 1.{}: compile it with --target-env=vulkan1.1", minor);
  if (shader.draws && !device.info().queue_has_graphics) excess = "draws, and the device's queue cannot";
  if (!excess.empty())
    throw InputError(
        fmt::format("cannot use shader '{}' on {}: it {}", shader.name, device.info().name, excess));
}

std::vector<OwnShader> users_shaders(const HeadlessOptions& options) {
  std::vector<OwnShader> shaders = options.own_shaders;
  for (const auto& [name, spirv] : options.shaders) {
    if (spirv != embedded_spirv(name)) shaders.push_back({{reflect(spirv), name, spirv}});
  }
  return shaders;
}

}  // namespace

void LogicalDevice::DestroyDevice::operator()(VkDevice handle) const { vkDestroyDevice(handle, nullptr); }

LogicalDevice::LogicalDevice(const HeadlessOptions& options)
    : instance_(options.validate),
      handles_(open_device(instance_, choose_device(instance_.describe_devices(), options),
                           users_shaders(options))),
      owned_(handles_.device),
      device_(handles_) {
  device_.state().replacements = options.shaders;
  DeviceLimits& limits = device_.state().info.limits;
  // A device that RADV_FORCE_FAMILY presents has no memory, and crashes if asked for its budget.
  if (limits.memory_bytes > 0) limits.memory_budget_bytes = memory_budget(device_);
  kernels::apply_tuning(device_, options.tuning);
  for (const Shader& shader : users_shaders(options)) refuse_unless_it_fits(device_, shader);
}

std::string LogicalDevice::uuid() const {
  VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity};
  vkGetPhysicalDeviceProperties2(handles_.physical, &properties);
  std::string text;
  for (const std::uint8_t byte : identity.deviceUUID) text += fmt::format("{:02x}", byte);
  for (const std::size_t gap : {20, 16, 12, 8}) text.insert(gap, 1, '-');
  return text;
}

bool LogicalDevice::takes_first_instance() const {
  VkPhysicalDeviceFeatures features{};
  vkGetPhysicalDeviceFeatures(handles_.physical, &features);
  return features.drawIndirectFirstInstance == VK_TRUE;
}

// Vulkan has this call list the layers that the instance enabled.
std::vector<std::string> LogicalDevice::layers() const {
  std::vector<std::string> names;
  for (const auto& layer :
       enumerate(VkLayerProperties{}, vkEnumerateDeviceLayerProperties, handles_.physical))
    names.emplace_back(layer.layerName);
  return names;
}

}  // namespace rainbench::gpu
