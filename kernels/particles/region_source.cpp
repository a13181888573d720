#include "kernels/particles/region_source.h"

#include <cmath>
#include <numbers>

#include "kernels/particles/region_manager.h"
#include "reference/params/tables.h"

namespace rainbench::kernels {
namespace {

constexpr std::uint32_t eight_regions_flag = 8;
constexpr std::uint32_t snow_flag = 16;
constexpr std::uint32_t resting_shift = 8;
constexpr std::uint32_t unslanted = 256;

// A streak appears all at once at this speed, so the host decides it, in doubles.
std::uint32_t least_moving_slant(const Vec3& velocity, bool snow) {
  std::uint32_t slant = unslanted;
  for (; slant < 2 * unslanted; ++slant) {
    const double sideways = snow ? 1 : static_cast<double>(slant) / unslanted;
    const Vec3 u{velocity[0] * sideways, velocity[1], velocity[2] * sideways};
    if (std::sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) >= 1e-6) break;
  }
  return slant;
}

}  // namespace

RegionSource region_source(const ParticleParams& params) {
  check_ranges(params);
  const RegionManager regions(params);
  const Vec3& size = regions.region_size();
  const bool snow = params.kind == Precipitation::snow;
  RegionSource source{.seed = params.seed,
                      .clock = fixed_fraction(params.time / (2 * std::numbers::pi)),
                      .heading = narrow(params.velocity),
                      .turbulence = narrow(params.turbulence),
                      .region{narrow(size[0]), narrow(size[1])},
                      .count = params.count,
                      .flags = regions.slot_of_lowest() | (params.regions == 8 ? eight_regions_flag : 0) |
                               (snow ? snow_flag : 0) |
                               (least_moving_slant(params.velocity, snow) << resting_shift)};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double parts = snow || axis == 1 ? 1 : unslanted;
    source.travel[axis] =
        fixed_fraction((params.time * params.velocity[axis] + params.blown[axis]) / size[axis] / parts);
    source.origin[axis] =
        narrow(static_cast<double>(regions.lowest()[axis]) * size[axis] - params.camera[axis]);
  }
  return source;
}

}  // namespace rainbench::kernels
