#pragma once

#include <functional>

#include "kernels/gpu/device_state.h"
#include "support/temporarily.h"

namespace rainbench::conformance {

inline void small_buffers(gpu::DeviceLimits& limits) { limits.storage_buffer_bytes = 1U << 16; }
inline void short_loops(gpu::DeviceLimits& limits) { limits.loop_iterations = 4096; }

inline void few_registers(gpu::DeviceLimits& limits) { limits.few_registers = true; }

// A GPU draws a small frame's bins with larger groups than a game's, and a software device never does.
template <std::uint32_t Most>
void groups_up_to(gpu::DeviceLimits& limits) {
  limits.useful_group = Most;
}

using Lower = std::function<void(gpu::DeviceLimits&)>;

// While the result lives, kernels see a smaller device, and so take the paths that split work or fall back.
[[nodiscard]] inline Temporarily<gpu::DeviceLimits> lowered(gpu::Device& device, const Lower& lower) {
  gpu::DeviceLimits limits = device.limits();
  if (lower) lower(limits);
  return {device.state().info.limits, limits};
}

}  // namespace rainbench::conformance
