#include <numbers>
#include <optional>

#include "reference/numerics/hash.h"
#include "reference/numerics/store.h"
#include "reference/streaks.h"

namespace rainbench::reference {
namespace {

class Weather {
 public:
  // Where a particle is in every region.
  struct Place {
    Bounded3 local;
    Vec3 velocity;
    double scale;
  };

  explicit Weather(const ParticleParams& params)
      : params_(params),
        size_{2 * params.sight, grounded(1) ? params.ceiling : 2 * params.sight, 2 * params.sight} {
    for (std::uint32_t slot = 0; slot < params.regions; ++slot) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double corner = static_cast<double>(region_in(slot, axis)) * size_[axis] - params.camera[axis];
        // A kernel may reach any slot from the lowest, which lies up to 1.5 regions away.
        const double error = grounded(axis) ? rounding(std::abs(corner)) : rounding(size_[axis], 2.75);
        corners_[slot][axis] = {corner, error + 0x1p-51 * std::abs(params.camera[axis])};
      }
    }
  }

  [[nodiscard]] Place place(std::uint32_t i) const {
    const Words v = hash(i, 0, 4, params_.seed);
    const double slant = 1 + (v.w >> 24) / 256.0;
    const bool snow = params_.kind == Precipitation::snow;
    const auto [vx, vy, vz] = params_.velocity;
    Place place{.velocity = snow ? params_.velocity : Vec3{vx * slant, vy, vz * slant}, .scale = 1 / slant};
    const auto sway = [&](std::uint32_t bits) {
      return params_.turbulence * std::cos(params_.time - 2 * std::numbers::pi * (bits & 4095U) / 4096);
    };
    const Vec3 drift = snow ? Vec3{sway(v.w >> 12), 0, sway(v.w)} : Vec3{};
    const Vec3 start{unit(v.x), unit(v.y), unit(v.z)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double by_this_wind = params_.time * place.velocity[axis];
      const double by_earlier_winds = params_.blown[axis] * (snow || axis == 1 ? 1 : slant);
      const double travelled = by_this_wind + by_earlier_winds;
      const double unwrapped = start[axis] * size_[axis] + travelled + drift[axis];
      // The fixed-point phase, its conversion and its scaling; the drift's cosine; and the host's doubles.
      const double error = rounding(size_[axis], 2.5) +
                           (snow && axis != 1 ? rounding(params_.turbulence, 16) : 0) +
                           0x1p-50 * (std::abs(by_this_wind) + std::abs(by_earlier_winds));
      place.local[axis] = {unwrapped - size_[axis] * std::floor(unwrapped / size_[axis]), error};
    }
    return place;
  }

  [[nodiscard]] Bounded position(std::uint32_t slot, std::size_t axis, Bounded local) const {
    const Bounded sum = add_exactly(corners_[slot][axis], local);
    return {sum.value, sum.error + rounding(sum.largest())};
  }

  // On the edge of its region, a kernel may wrap a particle to the other side.
  [[nodiscard]] std::optional<Bounded> wrapped_otherwise(std::size_t axis, Bounded local) const {
    if (local.low() < 0) return Bounded(local.value + size_[axis], local.error);
    if (local.high() >= size_[axis]) return Bounded(local.value - size_[axis], local.error);
    return std::nullopt;
  }

  void sight(std::uint32_t i, std::vector<Sighting>& copies) const {
    const Place at = place(i);
    const auto add_slots = [&](Bounded height) {
      for (std::uint32_t slot = 0; slot < params_.regions; ++slot) {
        copies.push_back(
            {{position(slot, 0, at.local[0]), position(slot, 1, height), position(slot, 2, at.local[2])},
             height,
             at.velocity,
             at.scale});
      }
    };
    add_slots(at.local[1]);
    // Where regions tile, wrapping only trades copies among slots. Outside the ground and the ceiling a copy
    // has faded, so this one adds only to the bound.
    if (const auto other = wrapped_otherwise(1, at.local[1]); other && grounded(1)) add_slots(*other);
  }

 private:
  [[nodiscard]] bool grounded(std::size_t axis) const { return axis == 1 && params_.regions == 4; }

  // The closed form: the index of the region that a slot holds.
  [[nodiscard]] std::int64_t region_in(std::uint32_t slot, std::size_t axis) const {
    if (grounded(axis)) return 0;
    constexpr std::array bit{0, 2, 1};
    const auto base = static_cast<std::int64_t>(std::floor(params_.camera[axis] / size_[axis] - 0.5));
    return (base % 2 != 0) == (((slot >> bit[axis]) & 1U) != 0) ? base : base + 1;
  }

  const ParticleParams& params_;
  Vec3 size_;
  std::array<Bounded3, 8> corners_{};  // of each slot's region, from the camera
};

}  // namespace

Expected positions(const ParticleParams& params, RowSample sample) {
  const Weather weather(params);
  Expected expected{Rows<Allowed>::blank("positions", {params.regions, params.count}, 3, sample)};
  for (std::size_t row = 0; row < expected.rows.size(); ++row) {
    const Bounded3 local = weather.place(expected.rows[row]).local;
    for (std::uint32_t slot = 0; slot < params.regions; ++slot) {
      for (std::uint32_t axis = 0; axis < 3; ++axis) {
        Allowed& allowed = expected.at(slot, row, axis);
        allowed = allow(weather.position(slot, axis, local[axis]));
        if (const auto other = weather.wrapped_otherwise(axis, local[axis])) {
          expected.alternatives.push_back({static_cast<std::size_t>(&allowed - expected.values.data()),
                                           allow(weather.position(slot, axis, *other))});
        }
      }
    }
  }
  return expected;
}

Expected particles(const Canvas& canvas, const SceneDepth& depth, const ParticleParams& params,
                   const Plane* shelter) {
  const Weather weather(params);
  return draw_streaks(
      params.kind == Precipitation::snow ? "snow" : "rain", canvas, depth, params,
      [&](std::uint32_t i, std::vector<Sighting>& copies) { weather.sight(i, copies); }, shelter);
}

}  // namespace rainbench::reference
