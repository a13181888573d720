#include "kernels/streaks/geometry.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/error.h"

namespace rainbench::kernels {
namespace {

// A streak seen from the side, in pixels, and how many pixels a metre is at its depth.
struct StreakSize {
  double length;
  double width;
  double pixels_per_metre;
};

// Sums, over all depths, the particles in a slab of the view times what each counts for.
template <class Slab>
double sum_over_depth(const ParticleParams& params, Extent size, double scale, Slab slab) {
  constexpr int slices = 64;
  const double height = params.regions == 8 ? 2 * params.sight : params.ceiling;
  const double density = params.count / (4 * params.sight * params.sight * height);
  const double focal = focal_length(params, size);
  const double thickness = (params.sight - nearest_depth) / slices;
  double sum = 0;
  for (int slice = 0; slice < slices; ++slice) {
    const double z = nearest_depth + (slice + 0.5) * thickness;
    const StreakSize streak{focal / z * params.length * scale,
                            2 * std::max(focal / z * params.radius * scale, 1.0), focal / z};
    sum += slab(z, streak) * density * thickness;
  }
  return sum;
}

}  // namespace

double focal_length(const ParticleParams& params, Extent size) {
  return size.height / 2.0 / std::tan(params.fov * std::numbers::pi / 360);
}

double particle_pixels(const ParticleParams& params, Extent size) {
  constexpr double mean_scale = std::numbers::ln2;
  return sum_over_depth(params, size, mean_scale, [&](double z, StreakSize streak) {
    const double across = 2 * std::sqrt(params.sight * params.sight - z * z);
    const double width = std::min(size.width / streak.pixels_per_metre, across);
    const double height = std::min(size.height / streak.pixels_per_metre, across);
    return width * height * (streak.length + streak.width) * streak.width;
  });
}

bool layer_in_sight(const ParticleParams& params, Extent size) {
  const double gap = std::max(params.camera[1] - params.ceiling, -params.camera[1]);
  if (params.regions == 8 || gap <= 0) return true;
  if (gap >= params.sight) return false;
  // Some ray of the view must be steep enough to get there. A streak reaches a little into the view.
  const double needed = (gap - params.length / 2 - params.radius) / params.sight;
  const double towards = params.camera[1] < 0 ? 1 : -1;
  const double pitch = params.pitch * std::numbers::pi / 180, roll = params.roll * std::numbers::pi / 180;
  const double focal = focal_length(params, size);
  constexpr int steps = 64;
  for (int row = 0; row <= steps; ++row) {
    const double up = (0.5 + params.shift[1] - 1.0 * row / steps) * size.height / focal;
    for (int column = 0; column <= steps; ++column) {
      const double across = (1.0 * column / steps - 0.5 - params.shift[0]) * size.width / focal;
      const double right = (params.mirrored ? -across : across) / params.stretch;
      const double rise = std::sin(pitch) + std::cos(pitch) * (up * std::cos(roll) - right * std::sin(roll));
      if (towards * rise > needed * std::sqrt(1 + right * right + up * up)) return true;
    }
  }
  return false;
}

void check_affordable(const ParticleParams& params, Extent size) {
  constexpr double most = 1e10;
  if (const double estimate = particle_pixels(params, size); estimate > most) {
    throw InputError(
        fmt::format("this draw would cover about {:.1e} particle-pixels, over the limit of {:.0e}: lower "
                    "count, radius, length or the frame's size",
                    estimate, most));
  }
}

double streaks_in_box(const ParticleParams& params, Extent size, double box_width, double box_height) {
  return sum_over_depth(params, size, 1, [&](double, StreakSize streak) {
    const double width = (box_width + streak.width) / params.stretch;
    const double height = box_height + streak.width;
    // A streak that lies across the diagonal meets the most boxes.
    const double pixels = width * height + streak.length * std::sqrt(width * width + height * height);
    return pixels / (streak.pixels_per_metre * streak.pixels_per_metre);
  });
}

Extent largest_box(const ParticleParams& params, Extent size, double depth) {
  const double focal = focal_length(params, size);
  const double width = 2 * std::max(focal * params.radius / depth, 1.0) + 2;
  // Off the axis, a streak that points at the camera is long as well.
  const auto span = [&](double side, double stretch, double shift) {
    const double off_axis = side * (0.5 + std::abs(shift)) + width;
    const double length = params.length * (focal * stretch + off_axis) / (depth - params.length / 2);
    return static_cast<std::uint32_t>(std::ceil(std::min(side, length + width)));
  };
  return {span(size.width, params.stretch, params.shift[0]), span(size.height, 1, params.shift[1])};
}

double share_in_view(const ParticleParams& params, Extent size, double depth) {
  // The view lies within a cylinder, whose shadow on the ground is no larger than across * (depth + across).
  const double diagonal = std::hypot(size.width * (1 + 2 * std::abs(params.shift[0])) / params.stretch,
                                     size.height * (1 + 2 * std::abs(params.shift[1])));
  const double across = depth * diagonal / focal_length(params, size) + params.length + 2 * params.radius;
  return across * (depth + across) / (4 * params.sight * params.sight);
}

}  // namespace rainbench::kernels
