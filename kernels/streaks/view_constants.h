#pragma once

#include "kernels/common/frames.h"
#include "kernels/particles/streak_painter.h"

// The camera as the streak shaders' push constants hold it.
namespace rainbench::kernels {

// VIEW_AND_SOURCE of level_view.glsl.
struct LevelConstants {
  std::array<float, 4> turn;
  Extent size;
  float focal;
  float sight;
  float radius;
  float length;
  float opacity;
  float ceiling;
  decltype(StreakSource::push) source;
  std::uint32_t own;
};

// VIEW_AND_SOURCE of engine_view.glsl.
struct EngineConstants {
  decltype(StreakSource::push) source;
  Float3 row_right;
  std::uint32_t size;
  Float3 row_up;
  float focal_radius;
  Float3 row_forward;
  float length;
  Float2 depth_line;
  float opacity;
  std::uint32_t own;
};

// Whether LevelConstants can describe this camera.
bool is_level(const ParticleParams& params);

// Both leave the source, the depth and the shader's own number to the caller.
LevelConstants level_constants(const ParticleParams& params, Extent size);
EngineConstants engine_constants(const ParticleParams& params, Extent size);

// The slope and offset that take a stored depth to 1 / metres. Throws InputError if there are none.
Float2 depth_line(DepthRange range);

}  // namespace rainbench::kernels
