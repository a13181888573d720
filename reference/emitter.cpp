#include "reference/numerics/hash.h"
#include "reference/streaks.h"

namespace rainbench::reference {

Expected emitter(const Canvas& canvas, const SceneDepth& depth, const EmitterParams& params) {
  const ParticleParams& rain = params.rain;
  const double life = rain.ceiling / -rain.velocity[1];

  const auto sight = [&](std::uint32_t i, std::vector<Sighting>& copies) {
    const double phase = unit(hash(i, 0, 5, rain.seed).x);
    const auto add_life = [&](double n) {
      const double seconds = rain.time - (n - phase) * life;
      // The fixed-point clock, its conversion and its scaling; and the host's doubles.
      const Bounded lived(seconds,
                          0x1p-32 * life + rounding(std::abs(seconds), 3) + 0x1p-50 * std::abs(rain.time));
      const Words v = hash(i, static_cast<std::uint32_t>(static_cast<std::int64_t>(n)), 6, rain.seed);
      // The camera's own place cancels, in doubles.
      const auto sideways = [&](std::size_t axis, std::uint32_t word) {
        return (2 * unit(word) - 1) * rain.sight - params.camera_velocity[axis] * lived +
               rain.velocity[axis] * lived;
      };
      const Bounded height = rain.ceiling + rain.velocity[1] * lived;
      copies.push_back(
          {{sideways(0, v.x), height - rain.camera[1], sideways(2, v.y)}, height, rain.velocity});
      return lived;
    };
    const double n = std::floor(rain.time / life + phase);
    const Bounded lived = add_life(n);
    // At its rebirth a kernel may hold either life. The other has faded, so it adds only to the bound.
    if (lived.low() < 0) add_life(n - 1);
    if (lived.high() > life) add_life(n + 1);
  };
  return draw_streaks("emitter", canvas, depth, rain, sight);
}

}  // namespace rainbench::reference
