#include "reference/streaks.h"

#include <numbers>
#include <optional>

#include "reference/blending.h"
#include "reference/shelter.h"
#include "support/parallel.h"

namespace rainbench::reference {
namespace {

struct ScreenStreak {
  Point from;
  Point to;
  Bounded radius;
  Bounded weight;
  Bounded z;
  double reach = 0;  // no pixel further from the segment is touched
};

class Camera {
 public:
  Camera(const ParticleParams& params, const Canvas& canvas, const Plane* shelter)
      : params_(params),
        precision_(canvas.precision),
        shelter_(shelter),
        size_(canvas.frame.size()),
        focal_(size_.height / 2.0 / std::tan(params.fov / 2 * radians)) {
    const double theta = params.yaw * radians;
    const double phi = params.pitch * radians;
    forward_ = {std::sin(theta) * std::cos(phi), std::sin(phi), std::cos(theta) * std::cos(phi)};
    const Vec3 level_right{std::cos(theta), 0, -std::sin(theta)};
    const Vec3 level_up{-std::sin(theta) * std::sin(phi), std::cos(phi), -std::cos(theta) * std::sin(phi)};
    const double psi = params.roll * radians;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      right_[axis] =
          (level_right[axis] * std::cos(psi) - level_up[axis] * std::sin(psi)) * (params.mirrored ? -1 : 1);
      up_[axis] = level_up[axis] * std::cos(psi) + level_right[axis] * std::sin(psi);
    }
  }

  [[nodiscard, gnu::flatten]] std::optional<ScreenStreak> project(const Sighting& seen) const {
    const Bounded3& p = seen.position;
    if (surely_faded(p) || surely_off_screen(seen)) return std::nullopt;
    const Bounded z = dot(p, forward_);
    Bounded fade =
        sat((z - 0.5) / 0.5) * sat((params_.sight - length(p[0], p[1], p[2])) / (params_.sight / 4));
    if (params_.regions == 4)
      fade = fade * sat(seen.height / 0.1) * sat((params_.ceiling - seen.height) / 0.1);
    if (shelter_ != nullptr && !fade.is_exactly(0))
      fade = fade * share_in_the_open(*shelter_, params_, p, precision_);
    if (fade.is_exactly(0)) return std::nullopt;

    const auto [ux, uy, uz] = seen.velocity;
    const double speed = std::sqrt(ux * ux + uy * uy + uz * uz);
    const Bounded scale(seen.scale, rounding(seen.scale, 2.5));
    const auto end = [&](double sign) {
      if (speed < 1e-6) return screen(p);
      Bounded3 moved;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        // Normalising costs a length and a division.
        const Bounded heading(seen.velocity[axis] / speed, rounding(1, 12));
        moved[axis] = p[axis] + heading * (sign * params_.length / 2) * scale;
      }
      return screen(moved);
    };
    const Bounded exact = focal_ * params_.radius * scale / max(z, 0.5);
    const Bounded thin = min(exact, 1);  // exact / max(exact, 1)
    ScreenStreak streak{end(-1), end(1), max(exact, 1),
                        params_.opacity * fade * (params_.kind == Precipitation::snow ? thin * thin : thin),
                        z};
    const double moved = streak.from.x.error + streak.from.y.error + streak.to.x.error + streak.to.y.error;
    streak.reach = 1.01 * (streak.radius.high() + moved + snapping(precision_)) + 0.5;
    return streak;
  }

 private:
  static constexpr double radians = std::numbers::pi / 180;

  static Bounded dot(const Bounded3& a, const Bounded3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

  // Spares most copies the bounded arithmetic.
  [[nodiscard]] bool surely_faded(const Bounded3& p) const {
    const double margin = p[0].error + p[1].error + p[2].error + 1e-4 * params_.sight;
    const double limit = params_.sight + margin;
    return p[0].value * p[0].value + p[1].value * p[1].value + p[2].value * p[2].value > limit * limit ||
           p[0].value * forward_[0].value + p[1].value * forward_[1].value + p[2].value * forward_[2].value <
               0.5 - margin;
  }

  // Likewise. Both ends lie within `half` of the middle, and the margin is well over a streak's reach.
  [[nodiscard]] bool surely_off_screen(const Sighting& seen) const {
    const Bounded3& p = seen.position;
    const auto along = [&](const Bounded3& axis) {
      return p[0].value * axis[0].value + p[1].value * axis[1].value + p[2].value * axis[2].value;
    };
    const double doubt = p[0].error + p[1].error + p[2].error + 2e-5 * params_.sight;
    const double half = params_.length / 2 * seen.scale + doubt;
    const double nearest = along(forward_) - half, farthest = nearest + 2 * half;
    if (nearest < 0.25) return false;
    const double focal_x = focal_.value * params_.stretch;
    const double pixels = focal_x + focal_.value + (1 + std::abs(params_.shift[0])) * size_.width +
                          (1 + std::abs(params_.shift[1])) * size_.height;
    const double moved = 10 * pixels * (2 + (params_.sight + half) / nearest) * doubt / nearest;
    const double radius = focal_.value * params_.radius * seen.scale / nearest + 1;
    const double margin = 1.1 * (radius + moved + snapping(precision_)) + 2;
    const auto beyond = [&](double off, double focal, double shift, double side) {
      const double room = (0.5 - (off < 0 ? -shift : shift)) * side + margin;
      return std::abs(off) > half && focal * (std::abs(off) - half) > room * farthest;
    };
    return beyond(along(right_), focal_x, params_.shift[0], size_.width) ||
           beyond(-along(up_), focal_.value, params_.shift[1], size_.height);
  }

  // No end of a streak that is drawn is nearer than 0.25.
  [[nodiscard]] Point screen(const Bounded3& x) const {
    const Bounded ahead = dot(x, forward_);
    const Bounded z = max(ahead, 0.125);
    // The shift goes through the division too, as it does in a projection matrix.
    const Bounded across = focal_ * params_.stretch * dot(x, right_) + params_.shift[0] * size_.width * ahead;
    const Bounded upward = focal_ * dot(x, up_) - params_.shift[1] * size_.height * ahead;
    return {size_.width / 2.0 + across / z, size_.height / 2.0 - upward / z};
  }

  const ParticleParams& params_;
  Precision precision_;
  const Plane* shelter_;
  Extent size_;
  Bounded focal_;
  Bounded3 forward_, right_, up_;
};

// The pixels from `first` up to `end` whose centres lie between two places.
struct PixelSpan {
  PixelSpan(double a, double b, double reach, std::uint32_t pixels)
      : first(static_cast<std::uint32_t>(
            std::clamp<double>(std::ceil(std::min(a, b) - reach - 0.5), 0, pixels))),
        end(static_cast<std::uint32_t>(
            std::clamp<double>(std::floor(std::max(a, b) + reach + 0.5), 0, pixels))) {}

  std::uint32_t first;
  std::uint32_t end;
};

// The part of a streak that is within reach of a row.
PixelSpan columns_near(const ScreenStreak& streak, double y, std::uint32_t width) {
  const double rise = streak.to.y.value - streak.from.y.value;
  const auto x_where = [&](double level, double otherwise) {
    const double t = rise != 0 ? std::clamp((level - streak.from.y.value) / rise, 0.0, 1.0) : otherwise;
    return std::lerp(streak.from.x.value, streak.to.x.value, t);
  };
  return {x_where(y - streak.reach, 0), x_where(y + streak.reach, 1), streak.reach, width};
}

// `overlaps` is empty unless the streaks are blended.
[[gnu::flatten]] void add_to_row(std::span<Bounded> sums, std::span<Overlaps> overlaps, std::uint32_t y,
                                 const ScreenStreak& streak, const SceneDepth& depth, double snapped) {
  const PixelSpan columns = columns_near(streak, y + 0.5, static_cast<std::uint32_t>(sums.size()));
  for (std::uint32_t x = columns.first; x < columns.end; ++x) {
    Bounded distance = distance_to_segment(x + 0.5, y + 0.5, streak.from, streak.to);
    distance.error += snapped;
    Bounded add = sat(1 - distance / streak.radius);
    if (add.is_exactly(0)) continue;
    add = add * streak.weight;
    if (depth.metres != nullptr) add = add * sat((depth.at(x, y) - streak.z) / 0.25);
    if (add.is_exactly(0)) continue;
    if (!overlaps.empty()) {
      if (depth.may_reject(x, y, streak.z)) add.error = std::max(add.error, add.value);
      overlaps[x].add(add);
    }
    // Each may be rounded to a multiple of 2^-16.
    sums[x] = add_exactly(sums[x], {add.value, std::min(add.error, 1e3) + 0x1p-16});
  }
}

}  // namespace

Expected draw_streaks(const std::string& name, const Canvas& canvas, const SceneDepth& depth,
                      const ParticleParams& params, const Sightings& sightings, const Plane* shelter) {
  const Extent size = canvas.frame.size();
  const bool blended = canvas.precision.blended;
  const double snapped = snapping(canvas.precision);
  const Camera camera(params, canvas, shelter);
  const std::vector<std::uint32_t> rows = canvas.sample.pick(size.height);
  const auto row_of = [&](std::uint32_t y) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(rows, y) - rows.begin());
  };
  Grid<Bounded> sums({size.width, static_cast<std::uint32_t>(rows.size())});
  Grid<Overlaps> overlaps(blended ? sums.size() : Extent{});

  // In rounds, so that memory does not grow with the count, and in a fixed order, so that sums repeat.
  constexpr std::uint32_t block_size = 4096;
  constexpr std::uint32_t round_size = 128 * block_size;
  for (std::uint32_t start = 0; start < params.count; start += round_size) {
    const std::uint32_t end = std::min(start + round_size, params.count);
    std::vector<std::vector<ScreenStreak>> blocks((end - start + block_size - 1) / block_size);
    parallel_for(blocks.size(), [&](std::size_t block) {
      std::vector<Sighting> copies;
      const std::uint32_t first = start + static_cast<std::uint32_t>(block) * block_size;
      for (std::uint32_t i = first; i < std::min(first + block_size, end); ++i) {
        copies.clear();
        sightings(i, copies);
        for (const Sighting& copy : copies) {
          const std::optional<ScreenStreak> streak = camera.project(copy);
          if (!streak) continue;
          const PixelSpan columns(streak->from.x.value, streak->to.x.value, streak->reach, size.width);
          if (columns.first < columns.end) blocks[block].push_back(*streak);
        }
      }
    });
    std::vector<std::vector<const ScreenStreak*>> by_row(rows.size());
    for (const std::vector<ScreenStreak>& block : blocks) {
      for (const ScreenStreak& streak : block) {
        const PixelSpan lines(streak.from.y.value, streak.to.y.value, streak.reach, size.height);
        for (std::uint32_t row = row_of(lines.first); row < rows.size() && rows[row] < lines.end; ++row) {
          by_row[row].push_back(&streak);
        }
      }
    }
    parallel_for(rows.size(), [&](std::size_t row) {
      for (const ScreenStreak* streak : by_row[row]) {
        add_to_row(sums.texels().subspan(row * size.width, size.width),
                   overlaps.texels().subspan(row * overlaps.width(), overlaps.width()), rows[row], *streak,
                   depth, snapped);
      }
    });
  }

  std::vector<std::uint32_t> row_at(size.height);
  for (std::uint32_t row = 0; row < rows.size(); ++row) row_at[rows[row]] = row;
  Expected expected = paint(name, canvas, [&](std::uint32_t x, std::uint32_t y) {
    const Bounded density = sums.at(x, row_at[y]);
    if (!blended) return veil(canvas.math(), canvas.own(x, y), params.colour, density);
    return veil_by_blending(canvas, canvas.own(x, y), params.colour, density, overlaps.at(x, row_at[y]));
  });
  expected.rules.blended = blended;
  return expected;
}

}  // namespace rainbench::reference
