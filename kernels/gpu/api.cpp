#include "kernels/gpu/api.h"

#include <map>

#include <fmt/core.h>

#include "kernels/gpu/errors.h"

namespace rainbench::gpu {

namespace {

std::string result_name(VkResult result) {
  static const std::map<int, std::string> names{RAINBENCH_RESULT_NAMES};
  return names.contains(result) ? names.at(result) : fmt::format("VkResult {}", static_cast<int>(result));
}

}  // namespace

void check(VkResult result, std::string_view action) {
  const auto because = [&](std::string_view cause) { return fmt::format("cannot {}: {}", action, cause); };
  switch (result) {
    case VK_SUCCESS:
      return;
    case VK_TIMEOUT:
      throw TimedOut(because("the device did not answer in time"));
    case VK_ERROR_DEVICE_LOST:
      throw DeviceLost(because("the device was lost"));
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      throw Unsupported(because("out of device memory"));
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      throw Unsupported(because("out of host memory"));
    case VK_ERROR_TOO_MANY_OBJECTS:
      throw Unsupported(because("the driver has too many objects"));
    default:
      throw Error(because(result_name(result)));
  }
}

}  // namespace rainbench::gpu
