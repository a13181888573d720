#include "reference/shelter.h"

#include "reference/numerics/filter.h"

namespace rainbench::reference {

Bounded share_in_the_open(const Plane& shelter, const ParticleParams& params,
                          const std::array<Bounded, 3>& position, const Precision& precision) {
  // The host takes the camera from the corner, in doubles.
  const auto texel_coordinate = [&](std::size_t axis, std::uint32_t texels) {
    const double per_metre = texels / params.shelter_size[axis];
    Bounded at =
        position[2 * axis] * per_metre + (params.camera[2 * axis] - params.shelter_corner[axis]) * per_metre;
    at.error += rounding(at.largest() + 1);  // on the way to the texels' centres
    return at;
  };
  const Bounded x = texel_coordinate(0, shelter.width());
  const Bounded z = texel_coordinate(1, shelter.height());
  const Bounded inside = sat(min(min(x, z), min(shelter.width() - x, shelter.height() - z)));
  if (inside.is_exactly(0)) return 1;

  // Our kernels interpolate in floats, at 3 ULP of twice the largest height for each axis. A port may filter.
  const std::uint32_t weight_bits = precision.ported ? precision.subtexel_bits : 32;
  const Bounded roof = bilinear<1>(
      FilterAxis(x, shelter.width(), Edge::clamped, weight_bits),
      FilterAxis(z, shelter.height(), Edge::clamped, weight_bits),
      [&](std::uint32_t i, std::uint32_t j) { return Texel<1>{shelter.at(i, j)}; },
      [](double largest, std::size_t) { return rounding(largest, 12); })[0];
  const Bounded above = sat((position[1] - (roof - params.camera[1])) / 0.25);
  if (above.is_exactly(1) || inside.is_exactly(1)) return above;
  return mix(1, above, inside);
}

}  // namespace rainbench::reference
