#pragma once

#include <functional>

#include "kernels/gpu/device_state.h"

namespace rainbench::conformance {

inline void small_buffers(gpu::DeviceLimits& limits) { limits.storage_buffer_bytes = 1U << 16; }
inline void short_loops(gpu::DeviceLimits& limits) { limits.loop_iterations = 4096; }

inline void few_registers(gpu::DeviceLimits& limits) { limits.few_registers = true; }

// While it lives, kernels see a smaller device, and so take the paths that split work or fall back.
class LoweredLimits {
 public:
  LoweredLimits(gpu::Device& device, const std::function<void(gpu::DeviceLimits&)>& lower)
      : limits_(&device.state().info.limits), own_(*limits_) {
    if (lower) lower(*limits_);
  }
  LoweredLimits(const LoweredLimits&) = delete;
  LoweredLimits& operator=(const LoweredLimits&) = delete;
  ~LoweredLimits() { *limits_ = own_; }

 private:
  gpu::DeviceLimits* limits_;
  gpu::DeviceLimits own_;
};

}  // namespace rainbench::conformance
