#pragma once

#include "kernels/common/dispatch.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

// `Source` of regions.glsl: all that grows with time or the camera, reduced in doubles.
struct RegionSource {
  std::array<std::uint32_t, 3> travel;
  std::uint32_t seed;
  Float3 origin;
  std::uint32_t clock;
  Float3 heading;
  float turbulence;
  Float2 region;
  std::uint32_t count;
  std::uint32_t flags;
};

// Throws InputError for a parameter out of range.
RegionSource region_source(const ParticleParams& params);

}  // namespace rainbench::kernels
