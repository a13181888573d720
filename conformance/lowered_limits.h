#pragma once

#include <functional>

#include "kernels/gpu/device.h"

namespace rainbench::conformance {

inline void small_buffers(gpu::DeviceLimits& limits) { limits.storage_buffer_bytes = 1U << 16; }
inline void short_loops(gpu::DeviceLimits& limits) { limits.loop_iterations = 4096; }

inline void few_registers(gpu::DeviceLimits& limits) { limits.few_registers = true; }

// While it lives, kernels see a smaller device, and so take the paths that split work or fall back.
class LoweredLimits {
 public:
  LoweredLimits(gpu::Device& device, const std::function<void(gpu::DeviceLimits&)>& lower)
      : device_(&device), own_(device.limits()) {
    gpu::DeviceLimits limits = own_;
    if (lower) lower(limits);
    device.restrict_limits(limits);
  }
  LoweredLimits(const LoweredLimits&) = delete;
  LoweredLimits& operator=(const LoweredLimits&) = delete;
  ~LoweredLimits() { device_->restrict_limits(own_); }

 private:
  gpu::Device* device_;
  gpu::DeviceLimits own_;
};

}  // namespace rainbench::conformance
