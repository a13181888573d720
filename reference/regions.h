#pragma once

#include "reference/streaks.h"

namespace rainbench::reference {

Vec3 region_size(const ParticleParams& params);

// The closed form: the indices of the region that a slot holds.
std::array<std::int64_t, 3> region_in_slot(const ParticleParams& params, std::uint32_t slot);

Expected positions(const ParticleParams& params, RowSample sample = {});

// Rain or snow, by `params.kind`.
Expected particles(const Canvas& canvas, const SceneDepth& depth, const ParticleParams& params);

}  // namespace rainbench::reference
