#pragma once

#include "kernels/particles/estimates.h"

// What a draw will cost, from the geometry alone.
namespace rainbench::kernels {

// In metres. Nothing nearer is drawn.
inline constexpr double nearest_depth = 0.5;

// In pixels.
double focal_length(const ParticleParams& params, Extent size);

// Whether any part of the particles' layer lies in view and within `sight`. With 8 regions it always does.
bool layer_in_sight(const ParticleParams& params, Extent size);

// Throws InputError if particle_pixels() is over 10^10.
void check_affordable(const ParticleParams& params, Extent size);

// The mean number of streaks that touch a box of pixels where the rain is deepest, in the worst wind.
double streaks_in_box(const ParticleParams& params, Extent size, double box_width, double box_height);

// No streak at this depth or beyond has a larger bounding box within the frame.
Extent largest_box(const ParticleParams& params, Extent size, double depth = nearest_depth);

// At most this share of the particles shows nearer than `depth`, on average, even if all are at one height.
double share_in_view(const ParticleParams& params, Extent size, double depth);

}  // namespace rainbench::kernels
