#pragma once

#include "kernels/particles/streak_painter.h"

// The camera as the streak shaders' push constants hold it.
namespace rainbench::kernels {

// VIEW_AND_SOURCE of view.glsl.
struct ViewConstants {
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

// Leaves the source, the depth and the shader's own number to the caller.
ViewConstants view_constants(const ParticleParams& params, Extent size);

// The slope and offset that take a stored depth to 1 / metres. Throws InputError if there are none.
Float2 depth_line(DepthRange range);

}  // namespace rainbench::kernels
