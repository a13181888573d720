#include <fmt/core.h>

#include <algorithm>

#include "kernels/headless/headless.h"
#include "support/text.h"

namespace rainbench::gpu {
namespace {

bool is_named(const DeviceInfo& device, const std::string& wanted, std::size_t device_count) {
  // A longer number is part of a name, as in "4090".
  const bool is_index = wanted.find_first_not_of("0123456789") == std::string::npos &&
                        wanted.size() <= std::max<std::size_t>(2, std::to_string(device_count).size());
  if (is_index) return wanted == std::to_string(device.index);
  const std::string names = to_lower(device.name + '\n' + device.driver);
  return names.find(wanted == "lavapipe" ? "llvmpipe" : wanted) != std::string::npos;
}

// Lower is better.
std::ptrdiff_t preference(const DeviceInfo* device) {
  constexpr std::array<std::string_view, 5> types{"discrete", "integrated", "virtual", "other", "software"};
  return std::ranges::find(types, device->type) - types.begin() +
         (device->unusable.empty() ? 0 : std::ssize(types));
}

std::string device_list(const std::vector<DeviceInfo>& devices) {
  const auto entry = [](const DeviceInfo& device) {
    return fmt::format("{}: {} [{}, {}]", device.index, device.name, device.driver, device.type);
  };
  return join(mapped(devices, entry), "; ");
}

}  // namespace

const DeviceInfo& choose_device(const std::vector<DeviceInfo>& devices, const HeadlessOptions& options) {
  std::vector<const DeviceInfo*> named;
  for (const DeviceInfo& device : devices) {
    if (options.device.empty() || is_named(device, to_lower(options.device), devices.size()))
      named.push_back(&device);
  }
  if (named.empty()) {
    throw NoDevice(
        fmt::format("no Vulkan device matches '{}' (found {})", options.device, device_list(devices)));
  }
  const DeviceInfo& best = **std::ranges::min_element(named, {}, preference);
  if (!best.unusable.empty()) throw NoDevice(fmt::format("cannot use {}: {}", best.name, best.unusable));
  if (options.require_gpu && best.software()) {
    throw NoDevice(fmt::format("a real GPU is required, and {} is a software device (found {})", best.name,
                               device_list(devices)));
  }
  return best;
}

}  // namespace rainbench::gpu
