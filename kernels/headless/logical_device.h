#pragma once

#include <map>
#include <memory>

#include "kernels/headless/headless.h"
#include "kernels/headless/instance.h"

namespace rainbench::gpu {

// Creates a VkDevice with what these shaders need. Throws InputError that names what it lacks, or NoDevice.
DeviceHandles open_device(const Instance& instance, const DeviceInfo& chosen,
                          const std::vector<OwnShader>& shaders);

// An instance and a device of our own. That is enough to compile pipelines; Headless also runs them.
class LogicalDevice {
 public:
  // Throws NoDevice, or InputError for a user's shader that the device cannot run.
  explicit LogicalDevice(const HeadlessOptions& options);

  [[nodiscard]] Instance& instance() { return instance_; }
  [[nodiscard]] Device& device() { return device_; }
  // What tells this device from another of its model.
  [[nodiscard]] std::string uuid() const;
  // In an indirect draw of a user's.
  [[nodiscard]] bool takes_first_instance() const;
  // All that are active, also through the environment or by being installed.
  [[nodiscard]] std::vector<std::string> layers() const;

  // What `make` gave when this key was first asked for. It is destroyed before the device.
  template <class Make, class Thing = std::invoke_result_t<Make>>
  const Thing& keep(const std::string& key, Make make) {
    std::shared_ptr<const void>& kept = kept_[key];
    if (!kept) kept = std::make_shared<const Thing>(make());
    return *static_cast<const Thing*>(kept.get());
  }

 private:
  struct DestroyDevice {
    void operator()(VkDevice handle) const;
  };

  Instance instance_;
  DeviceHandles handles_;
  std::unique_ptr<std::remove_pointer_t<VkDevice>, DestroyDevice> owned_;
  Device device_;
  std::map<std::string, std::shared_ptr<const void>> kept_;
};

}  // namespace rainbench::gpu
