#pragma once

#include "reference/image/image.h"
#include "reference/numerics/bounded.h"
#include "reference/output.h"
#include "reference/params/effects.h"

namespace rainbench {

// A shelter holds heights between this and its opposite, since shaders need not honour infinity.
inline constexpr float open_sky = -1e9;

namespace reference {

// What the shelter leaves of a particle at this place from the camera: 0 under a roof, and 1 in the open.
Bounded share_in_the_open(const Plane& shelter, const ParticleParams& params,
                          const std::array<Bounded, 3>& position, const Precision& precision = {});

}  // namespace reference
}  // namespace rainbench
