#include "kernels/streaks/view_constants.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/streaks/geometry.h"
#include "support/error.h"

namespace rainbench::kernels {
namespace {

struct Turn {
  explicit Turn(double degrees)
      : cos(std::cos(degrees * std::numbers::pi / 180)), sin(std::sin(degrees * std::numbers::pi / 180)) {}

  // From the first axis towards the second.
  void apply(Vec3& first, Vec3& second) const {
    for (std::size_t i = 0; i < 3; ++i) {
      const double turned = cos * first[i] + sin * second[i];
      second[i] = cos * second[i] - sin * first[i];
      first[i] = turned;
    }
  }

  double cos;
  double sin;
};

}  // namespace

ViewConstants view_constants(const ParticleParams& params, Extent size) {
  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};
  Vec3 forward{0, 0, 1};
  Turn(params.yaw).apply(forward, right);
  Turn(params.pitch).apply(forward, up);
  Turn(params.roll).apply(up, right);
  const auto row = [&](const Vec3& axis, double focal, double shift) {
    return narrow({focal * axis[0] + shift * forward[0], focal * axis[1] + shift * forward[1],
                   focal * axis[2] + shift * forward[2]});
  };
  const double focal = focal_length(params, size);
  return {.row_right =
              row(right, focal * params.stretch * (params.mirrored ? -1 : 1), params.shift[0] * size.width),
          .size = size.width | size.height << 16,
          .row_up = row(up, focal, -params.shift[1] * size.height),
          .focal_radius = narrow(focal * params.radius),
          .row_forward = narrow(forward),
          .length = narrow(params.length),
          .opacity = narrow(params.opacity)};
}

Float2 depth_line(DepthRange range) {
  const double from = 1 / range.at_zero;
  const double to = 1 / range.at_one;
  // A projection may put its far plane a little beyond infinity, which makes that distance negative.
  constexpr double most = 1e9;
  if (std::abs(from) <= most && std::abs(to) <= most && std::max(from, to) > 0 &&
      std::abs(to - from) >= 1 / most)
    return {narrow(to - from), narrow(from)};
  throw InputError(fmt::format("a depth_range from {} to {} m is not the two planes of a camera",
                               range.at_zero, range.at_one));
}

}  // namespace rainbench::kernels
