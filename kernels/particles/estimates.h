#pragma once

#include "reference/params/effects.h"

namespace rainbench::kernels {

// The pixels that all streaks cover together, counted once for each streak. A draw of over 10^10 is refused.
double particle_pixels(const ParticleParams& params, Extent size);

}  // namespace rainbench::kernels
