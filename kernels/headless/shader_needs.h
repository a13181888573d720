#pragma once

#include <string>

#include "kernels/gpu/device_info.h"
#include "kernels/gpu/shader.h"

namespace rainbench::gpu {

// What a shader asks of a device. Few drivers refuse one that asks too much: they compute nonsense.
struct ShaderNeeds {
  // Takes valid SPIR-V.
  explicit ShaderNeeds(const Spirv& spirv) : ShaderNeeds(spirv, reflect(spirv).group_size) {}
  ShaderNeeds(const Spirv& spirv, std::array<std::uint32_t, 3> group);

  // "needs 32768 bytes of shared memory, where the limit is 16384"; empty if the shader fits.
  [[nodiscard]] std::string beyond(const DeviceLimits& limits) const;

  std::array<std::uint32_t, 3> group_size{};
  std::uint64_t shared_bytes = 0;
  VkSubgroupFeatureFlags subgroup_operations = 0;
};

}  // namespace rainbench::gpu
