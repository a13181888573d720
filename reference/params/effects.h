#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reference/params/types.h"

// Each pass's parameters with their defaults. docs/effects.md defines them; tables.cpp holds their ranges.
namespace rainbench {

struct BlurParams {
  std::uint32_t level = 4;
};

struct LensParams {
  double wetness = 1;
  double edge = 0.012;
  double reach = 0.12;
  double opacity = 0.9;
  std::uint32_t seed = 0;
};

struct Exposure {
  double pitch = 0;
  bool outdoors = true;
  bool umbrella = false;
  double rain = 1;
};

// What a player is exposed to from `time` on.
struct TimedExposure {
  double time = 0;
  Exposure exposure;
};
using Timeline = std::vector<TimedExposure>;

struct WetnessParams {
  Exposure initial;
  double start = 0;
  double wet_seconds = 25;
  double dry_seconds = 8;
  std::uint32_t rate = 60;
  double seconds = 40;
  std::uint32_t players = 1;
  std::uint32_t every = 1;
  std::uint32_t seed = 0;
};

struct SplashParams {
  double age = 0.25;
  double duration = 2.5;
  double strength = 0.6;
  double tiling = 1;
  double flow = 0.25;
  double fps = 8;
  double shading = 1;
  double vignette = 0.6;
  std::uint32_t burst = 48;
  Vec2 impact{0.5, 0.7};
  std::uint32_t seed = 0;
};

enum class Precipitation : std::uint32_t { rain, snow };

// The distances, in metres, that a depth buffer's 0 and 1 stand for: {near, far}, or {far, near} for reversed
// depth. The far one may be infinite.
struct DepthRange {
  double at_zero = 0;
  double at_one = 0;

  friend bool operator==(DepthRange, DepthRange) = default;
};

// The defaults are rain's; snow_params() gives snow's.
struct ParticleParams {
  Precipitation kind = Precipitation::rain;
  Vec3 velocity{1.5, -9, 0.5};
  double turbulence = 0.3;
  double radius = 0.002;
  double length = 0.3;
  double opacity = 0.5;
  Vec3 colour{0.7, 0.75, 0.85};
  std::uint32_t count = 262144;
  std::uint32_t regions = 4;
  double sight = 20;
  double ceiling = 20;
  double time = 0;
  Vec3 camera{0, 1.7, 0};
  double yaw = 0;
  double pitch = 0;
  double fov = 60;
  std::uint32_t seed = 0;
  double roll = 0;
  Vec2 shift{0, 0};
  double stretch = 1;
  bool mirrored = false;
  std::optional<DepthRange> depth_range{};  // without it, the depth image holds metres
  Vec3 blown{0, 0, 0};  // what earlier winds add to time * velocity; kernels::with_wind() keeps it
  Vec2 shelter_corner{-32, -32};
  Vec2 shelter_size{64, 64};
};

constexpr ParticleParams snow_params() {
  return {.kind = Precipitation::snow,
          .velocity{0.4, -1, 0.2},
          .radius = 0.015,
          .length = 0,
          .opacity = 2,
          .colour{1, 1, 1}};
}

struct SheetsParams {
  double time = 0;
  Vec3 colour = ParticleParams{}.colour;
};

struct EmitterParams {
  ParticleParams rain;
  Vec3 camera_velocity{0, 0, 0};
};

struct FrameParams {
  ParticleParams rain;
  SplashParams splash;
  LensParams lens;
};

}  // namespace rainbench
