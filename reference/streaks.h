#pragma once

#include <functional>

#include "reference/answers.h"

namespace rainbench::reference {

using Bounded3 = std::array<Bounded, 3>;

// One copy of one particle.
struct Sighting {
  Bounded3 position;  // from the camera
  Bounded height;     // in its region
  Vec3 velocity;
  double scale = 1;
};

// Appends every copy of particle `i` that a kernel may draw.
using Sightings = std::function<void(std::uint32_t i, std::vector<Sighting>& copies)>;

// Draws `params.count` particles.
Expected draw_streaks(const std::string& name, const Canvas& canvas, const SceneDepth& depth,
                      const ParticleParams& params, const Sightings& sightings,
                      const Plane* shelter = nullptr);

}  // namespace rainbench::reference
