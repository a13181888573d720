#include "cli/tests/faulty_layer/disguise.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "cli/tests/faulty_layer/hook.h"

namespace disguise {
namespace {

struct Description {
  std::string_view name;
  std::uint32_t version;
  bool writes_without_format;
  std::uint32_t image_side, buffer_bytes, shared_bytes, invocations, push_bytes;
  float timestamp_period;
  std::uint32_t timestamp_bits;
  std::uint32_t vendor = 0;  // where the kernels heed it
};

// As Mesa 26.2 reports them under its drm-shim. That has no clock for the Mali, so its period is that of an
// RK3588's 24 MHz. The last has the least that Vulkan 1.1 allows. No limit rises above the real driver's.
constexpr std::array descriptions{
    Description{"pi-5", VK_API_VERSION_1_3, false, 7680, 1U << 30, 32768, 256, 256, 1, 64, 0x14e4},
    Description{"mali-g610", VK_MAKE_API_VERSION(0, 1, 4, 0), true, 65536, UINT32_MAX, 32768, 1024, 256,
                41.6667F, 64, 0x13b5},
    Description{"no-period", VK_API_VERSION_1_3, true, 65536, UINT32_MAX, 32768, 1024, 256, 0, 64},
    Description{"adreno-740", VK_MAKE_API_VERSION(0, 1, 4, 0), true, 16384, 1U << 27, 32768, 2048, 256,
                52.0833F, 48},
    Description{"steam-deck", VK_MAKE_API_VERSION(0, 1, 4, 0), true, 16384, UINT32_MAX, 65536, 1024, 256, 10,
                64},
    Description{"least", VK_API_VERSION_1_1, false, 4096, 1U << 27, 16384, 128, 128, 52.0833F, 36}};

const Description* described() {
  const char* name = std::getenv("DEVICE");
  if (name == nullptr) return nullptr;
  const auto* found = std::ranges::find(descriptions, name, &Description::name);
  if (found == descriptions.end()) std::abort();
  return found;
}

VkDeviceSize budget() {
  const char* text = std::getenv("BUDGET_MIB");
  return text != nullptr ? std::strtoull(text, nullptr, 10) << 20 : VK_WHOLE_SIZE;
}

bool cannot_draw(std::string_view what) {
  const char* given = std::getenv("CANNOT_DRAW");
  return given != nullptr && given == what;
}

void alter(VkPhysicalDeviceProperties& properties) {
  if (std::getenv("DEVICE_IS_GPU") != nullptr) properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  const Description* device = described();
  if (device == nullptr) return;
  const auto lower = [](std::uint32_t& value, std::uint32_t most) { value = std::min(value, most); };
  VkPhysicalDeviceLimits& limits = properties.limits;
  std::snprintf(properties.deviceName, sizeof properties.deviceName, "llvmpipe as %s", std::getenv("DEVICE"));
  if (device->vendor != 0) properties.vendorID = device->vendor;
  lower(properties.apiVersion, device->version);
  lower(limits.maxImageDimension2D, device->image_side);
  lower(limits.maxStorageBufferRange, device->buffer_bytes);
  lower(limits.maxComputeSharedMemorySize, device->shared_bytes);
  lower(limits.maxComputeWorkGroupInvocations, device->invocations);
  lower(limits.maxPushConstantsSize, device->push_bytes);
  for (std::uint32_t& size : limits.maxComputeWorkGroupSize) lower(size, device->invocations);
  limits.timestampPeriod = device->timestamp_period;
}

bool is_least() { return described() != nullptr && described()->name == "least"; }

// Storage of these is optional.
bool lacks_storage(VkFormat format) {
  return is_least() &&
         (format == VK_FORMAT_B10G11R11_UFLOAT_PACK32 || format == VK_FORMAT_A2B10G10R10_UNORM_PACK32);
}

void get_format(VkPhysicalDevice physical, VkFormat format, VkFormatProperties* properties) {
  next_of<get_format>(physical, format, properties);
  if (lacks_storage(format)) properties->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
  if (is_least() && format == VK_FORMAT_R32_SFLOAT)
    properties->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  if (cannot_draw("r11g11b10") && format == VK_FORMAT_B10G11R11_UFLOAT_PACK32)
    properties->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
}

void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
  next_of<get_properties>(physical, properties);
  alter(*properties);
}

void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
  next_of<get_properties2>(physical, properties);
  alter(properties->properties);
  for (auto* next = static_cast<VkBaseOutStructure*>(properties->pNext); next != nullptr;
       next = next->pNext) {
    if (is_least() && next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES)
      reinterpret_cast<VkPhysicalDeviceSubgroupProperties*>(next)->supportedStages =
          VK_SHADER_STAGE_COMPUTE_BIT;
  }
}

void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures* features) {
  next_of<get_features>(physical, features);
  if (described() != nullptr)
    features->shaderStorageImageWriteWithoutFormat = described()->writes_without_format;
  if (lacks_storage(VK_FORMAT_B10G11R11_UFLOAT_PACK32))
    features->shaderStorageImageExtendedFormats = VK_FALSE;
}

void get_queues(VkPhysicalDevice physical, std::uint32_t* count, VkQueueFamilyProperties* families) {
  next_of<get_queues>(physical, count, families);
  if (described() != nullptr && families != nullptr)
    families->timestampValidBits = described()->timestamp_bits;
  if (cannot_draw("at-all") && families != nullptr) families->queueFlags &= ~VK_QUEUE_GRAPHICS_BIT;
}

void get_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2* memory) {
  next_of<get_memory>(physical, memory);
  if (auto* heaps = static_cast<VkPhysicalDeviceMemoryBudgetPropertiesEXT*>(memory->pNext);
      heaps != nullptr && budget() != VK_WHOLE_SIZE)
    heaps->heapBudget[0] = budget();
}

VkResult get_extensions(VkPhysicalDevice physical, const char* layer, std::uint32_t* count,
                        VkExtensionProperties* items) {
  std::uint32_t real = 0;
  next_of<get_extensions>(physical, layer, &real, nullptr);
  std::vector<VkExtensionProperties> all(real);
  next_of<get_extensions>(physical, layer, &real, all.data());
  std::erase_if(all, [](const VkExtensionProperties& each) {
    const std::string_view name = each.extensionName;
    return is_least() && (name.ends_with("_layout") || name.ends_with("float16_int8") ||
                          name.ends_with("workgroup_memory"));
  });
  if (budget() != VK_WHOLE_SIZE) all.push_back({VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1});
  if (std::getenv("PORTABLE") != nullptr) all.push_back({"VK_KHR_portability_subset", 1});
  *count = items == nullptr ? all.size() : std::min<std::size_t>(*count, all.size());
  if (items != nullptr) std::copy_n(all.begin(), *count, items);
  return VK_SUCCESS;
}

VkResult create_shader(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  const std::span code(info->pCode, info->codeSize / 4);
  constexpr std::array<std::uint32_t, 2> writes_without_format{0x20011, 56};  // an OpCapability
  const bool too_new =
      described() != nullptr && described()->version == VK_API_VERSION_1_1 && code[1] > 0x10300;
  const bool lacking = described() != nullptr && !described()->writes_without_format &&
                       !std::ranges::search(code, writes_without_format).empty();
  return too_new || lacking ? VK_ERROR_FEATURE_NOT_PRESENT
                            : next_of<create_shader>(device, info, allocator, module);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                  VkDeviceMemory* memory) {
  return info->allocationSize > budget() ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                         : next_of<allocate>(device, info, allocator, memory);
}

template <class Resource>
void get_needs(VkDevice device, Resource resource, VkMemoryRequirements* needs) {
  next_of<get_needs<Resource>>(device, resource, needs);
  if (std::getenv("LARGE_PAGES") != nullptr) needs->size = std::max<VkDeviceSize>(needs->size, 2U << 20);
}

// Lavapipe counts nanoseconds in 64 bits.
VkResult get_timestamps(VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
                        std::size_t bytes, void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  const VkResult result = next_of<get_timestamps>(device, pool, first, count, bytes, data, stride, flags);
  const std::span ticks(static_cast<std::uint64_t*>(data), count);
  const std::uint64_t start = ticks.front();
  if (const char* rate = std::getenv("TIMESTAMP_RATE")) {
    for (std::uint64_t& tick : ticks)
      tick =
          start + static_cast<std::uint64_t>(static_cast<double>(tick - start) * std::strtod(rate, nullptr));
  }
  if (described() == nullptr || described()->timestamp_period == 0) return result;
  for (std::uint64_t& tick : ticks) {
    // Each series starts just before the counter wraps.
    tick = static_cast<std::uint64_t>(static_cast<double>(tick - start) / described()->timestamp_period) - 3;
    tick &= UINT64_MAX >> (64 - described()->timestamp_bits);
  }
  return result;
}

void draw(VkCommandBuffer commands, std::uint32_t vertices, std::uint32_t instances,
          std::uint32_t first_vertex, std::uint32_t first_instance) {
  if (!cannot_draw("exactly")) next_of<draw>(commands, vertices, instances, first_vertex, first_instance);
}

const std::array instance_hooks{hook<get_properties>("vkGetPhysicalDeviceProperties"),
                                hook<get_properties2>("vkGetPhysicalDeviceProperties2"),
                                hook<get_features>("vkGetPhysicalDeviceFeatures"),
                                hook<get_format>("vkGetPhysicalDeviceFormatProperties"),
                                hook<get_queues>("vkGetPhysicalDeviceQueueFamilyProperties"),
                                hook<get_memory>("vkGetPhysicalDeviceMemoryProperties2"),
                                hook<get_extensions>("vkEnumerateDeviceExtensionProperties")};
const std::array device_hooks{hook<create_shader>("vkCreateShaderModule"),
                              hook<allocate>("vkAllocateMemory"),
                              hook<get_timestamps>("vkGetQueryPoolResults"),
                              hook<draw>("vkCmdDraw"),
                              hook<get_needs<VkImage>>("vkGetImageMemoryRequirements"),
                              hook<get_needs<VkBuffer>>("vkGetBufferMemoryRequirements")};

}  // namespace

void learn_instance(PFN_vkGetInstanceProcAddr next, VkInstance instance) {
  for (const Hook& each : instance_hooks) each.learn(next(instance, std::string(each.name).c_str()));
}

PFN_vkVoidFunction instance_function(std::string_view name) {
  const auto* found = std::ranges::find(instance_hooks, name, &Hook::name);
  return found == instance_hooks.end() ? nullptr : found->ours;
}

PFN_vkVoidFunction device_function(PFN_vkGetDeviceProcAddr next, VkDevice device, const char* name) {
  return stand_in(device_hooks, name, next(device, name));
}

VkResult create_device(PFN_vkCreateDevice next, VkPhysicalDevice physical, VkDeviceCreateInfo info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  if (described() != nullptr && !described()->writes_without_format &&
      info.pEnabledFeatures->shaderStorageImageWriteWithoutFormat == VK_TRUE)
    return VK_ERROR_FEATURE_NOT_PRESENT;
  std::vector<const char*> extensions(info.ppEnabledExtensionNames,
                                      info.ppEnabledExtensionNames + info.enabledExtensionCount);
  const bool enabled = std::erase_if(extensions, [](std::string_view name) {
                         return name == "VK_KHR_portability_subset";
                       }) > 0;
  if (std::getenv("PORTABLE") != nullptr && !enabled) return VK_ERROR_INITIALIZATION_FAILED;
  info.enabledExtensionCount = extensions.size();
  info.ppEnabledExtensionNames = extensions.data();
  return next(physical, &info, allocator, device);
}

}  // namespace disguise
