#pragma once

#include <array>

#include "reference/params/effects.h"

namespace rainbench::kernels {

// As GLSL and GLM store one: column after column, multiplying a column vector. DirectXMath's matrices, which
// take row vectors and are stored row after row, have the same bytes.
using Matrix = std::array<float, 16>;

// Where clip space's y points in the image. It points up under a viewport of negative height.
enum class ClipY { down, up };

// An engine's camera, of either handedness. The world is in metres, and its y points up.
struct Camera {
  Matrix view{};
  Matrix projection{};
  ClipY clip_y = ClipY::down;
};

// `params` with the camera's place, direction and lens for a frame of this size, and with the depth_range of
// its depth buffer. Throws InputError for a projection that is orthographic or skewed, or whose near plane is
// oblique.
ParticleParams seen_through(ParticleParams params, const Camera& camera, Extent size);

}  // namespace rainbench::kernels
