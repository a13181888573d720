// A Vulkan layer that turns any driver into a bad one. When an image 13 pixels wide is created it does what
// the variable FAULT says; if FAULT_ONCE is set, only the first time in the working folder. FAULT_AFTER
// spares that many such images. disguise.h and stopwatch.h have its other jobs.
#include <sys/resource.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "cli/tests/faulty_layer/disguise.h"
#include "cli/tests/faulty_layer/stopwatch.h"

namespace {

PFN_vkGetInstanceProcAddr next_instance_function = nullptr;
PFN_vkGetDeviceProcAddr next_device_function = nullptr;
PFN_vkCreateDevice next_create_device = nullptr;
PFN_vkCmdDispatch next_dispatch = nullptr;
PFN_vkQueueSubmit next_submit = nullptr;
bool idle = false;  // dispatches do nothing

template <class Link>
Link* find_link(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const Link*>(chain);
  while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
    link = static_cast<const Link*>(link->pNext);
  return const_cast<Link*>(link);
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  auto* link =
      find_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      next_instance_function(nullptr, "vkCreateInstance"))(info, allocator, instance);
  if (result != VK_SUCCESS) return result;
  next_create_device =
      reinterpret_cast<PFN_vkCreateDevice>(next_instance_function(*instance, "vkCreateDevice"));
  disguise::learn_instance(next_instance_function, *instance);
  return result;
}

std::string_view chosen_fault() { return std::getenv("FAULT") != nullptr ? std::getenv("FAULT") : ""; }

[[noreturn]] void crash() {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
  std::abort();
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  if (chosen_fault() == "crash-at-start") crash();
  idle = chosen_fault() == "idle-at-start";
  auto* link = find_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  return disguise::create_device(next_create_device, physical, *info, allocator, device);
}

VkResult misbehave(std::string_view fault) {
  std::fprintf(stderr, "faulty driver in process %d\n", getpid());
  if (std::FILE* note = std::fopen("faulty.pid", "w")) {
    std::fprintf(note, "%d", getpid());
    std::fclose(note);
  }
  idle = fault == "idle";
  if (idle) return VK_SUCCESS;
  if (fault == "fragment") return VK_ERROR_FRAGMENTATION;
  if (fault == "lose") return VK_ERROR_DEVICE_LOST;
  if (fault == "exhaust") return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  if (fault == "crash") crash();
  if (fault == "exit") _exit(0);
  // These reach the supervisor at a known moment: in the middle of a case.
  if (fault == "interrupt") kill(getppid(), SIGINT);
  if (fault == "terminate") kill(getppid(), SIGTERM);
  if (fault == "kill") kill(getppid(), SIGKILL);
  for (;;) pause();
}

VkResult create_image(VkDevice device, const VkImageCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkImage* image) {
  const bool spent = std::getenv("FAULT_ONCE") != nullptr && access("faulty.pid", F_OK) == 0;
  const std::string_view fault = chosen_fault();
  // A game's inputs, which are 17 wide in the test for this, are not for shaders to write.
  if (fault == "list-usage" && info->extent.width == 17)
    std::fputs((info->usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0 ? "writable\n" : "read-only\n", stderr);
  VkImageCreateInfo passed_on = *info;
  static long spared =
      std::getenv("FAULT_AFTER") != nullptr ? std::strtol(std::getenv("FAULT_AFTER"), nullptr, 10) : 0;
  if (info->extent.width == 13 && !fault.empty() && !spent && spared-- <= 0) {
    if (fault == "misuse") {
      passed_on.initialLayout = VK_IMAGE_LAYOUT_GENERAL;  // harmless, but the validation layer below objects
    } else if (const VkResult result = misbehave(fault); result != VK_SUCCESS) {
      return result;
    }
  }
  return reinterpret_cast<PFN_vkCreateImage>(next_device_function(device, "vkCreateImage"))(
      device, &passed_on, allocator, image);
}

void dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  next_dispatch(commands, idle ? 0 : x, y, z);
}

// The device then seems to write under 0.1 GB/s, however fast this machine is.
VkResult submit_late(VkQueue queue, std::uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
  usleep(3000);
  return next_submit(queue, count, submits, fence);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  if (std::string_view(name) == "vkQueueSubmit" && chosen_fault() == "slow") {
    next_submit = reinterpret_cast<PFN_vkQueueSubmit>(next_device_function(device, name));
    return reinterpret_cast<PFN_vkVoidFunction>(submit_late);
  }
  if (std::string_view(name) == "vkCmdDispatch") {
    next_dispatch = reinterpret_cast<PFN_vkCmdDispatch>(next_device_function(device, name));
    return stopwatch::device_function(next_device_function, name,
                                      reinterpret_cast<PFN_vkVoidFunction>(dispatch));
  }
  if (std::string_view(name) == "vkGetDeviceProcAddr")
    return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  if (std::string_view(name) == "vkDestroyDevice" && chosen_fault() == "crash-at-end")
    return reinterpret_cast<PFN_vkVoidFunction>(crash);
  if (std::string_view(name) == "vkCreateImage") return reinterpret_cast<PFN_vkVoidFunction>(create_image);
  return stopwatch::device_function(next_device_function, name,
                                    disguise::device_function(next_device_function, device, name));
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  if (std::string_view(name) == "vkGetInstanceProcAddr")
    return reinterpret_cast<PFN_vkVoidFunction>(instance_function);
  if (std::string_view(name) == "vkCreateInstance")
    return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
  if (std::string_view(name) == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(create_device);
  if (const PFN_vkVoidFunction ours = disguise::instance_function(name)) return ours;
  return next_instance_function != nullptr ? next_instance_function(instance, name) : nullptr;
}

}  // namespace

extern "C" VkResult negotiate_faulty_layer(VkNegotiateLayerInterface* loader) {
  loader->loaderLayerInterfaceVersion = 2;
  loader->pfnGetInstanceProcAddr = instance_function;
  loader->pfnGetDeviceProcAddr = device_function;
  loader->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
