#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "kernels/gpu/device_info.h"

namespace rainbench::gpu {

// As check(), but any failure is NoDevice.
void check_start(VkResult result, std::string_view action);

// Loads Vulkan, and collects what the validation layer and the drivers report.
class Instance {
 public:
  explicit Instance(bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] VkInstance handle() const { return instance_; }
  [[nodiscard]] bool debug_utils() const { return debug_utils_; }
  [[nodiscard]] std::vector<VkPhysicalDevice> physical_devices() const;
  [[nodiscard]] std::vector<DeviceInfo> describe_devices() const;

  std::vector<std::string> take_messages();

 private:
  void listen();

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  bool debug_utils_ = false;
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

}  // namespace rainbench::gpu
