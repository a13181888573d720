#pragma once

#include "reference/params/effects.h"

// What a draw will cost, from the geometry alone.
namespace rainbench::kernels {

// In pixels.
double focal_length(const ParticleParams& params, Extent size);

// The pixels that all streaks cover together, counted once for each streak.
double particle_pixels(const ParticleParams& params, Extent size);

// Whether any part of the particles' layer lies in view and within `sight`. With 8 regions it always does.
bool layer_in_sight(const ParticleParams& params, Extent size);

// Throws InputError if particle_pixels() is over 10^10.
void check_affordable(const ParticleParams& params, Extent size);

// The mean number of streaks that touch a box of pixels where the rain is deepest, in the worst wind.
double streaks_in_box(const ParticleParams& params, Extent size, double box_width, double box_height);
double streaks_in_square(const ParticleParams& params, Extent size, double side);

// No streak's bounding box holds more of the frame's pixels.
double largest_box(const ParticleParams& params, Extent size);

}  // namespace rainbench::kernels
