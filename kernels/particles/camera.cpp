#include "kernels/particles/camera.h"

#include <cmath>
#include <numbers>

#include "support/error.h"

namespace rainbench::kernels {
namespace {

// What gives one clip coordinate of a place in the world.
struct ClipRow {
  Vec3 along{};
  double offset = 0;

  [[nodiscard]] double dot(const Vec3& other) const {
    return along[0] * other[0] + along[1] * other[1] + along[2] * other[2];
  }
  [[nodiscard]] double length() const { return std::sqrt(dot(along)); }
  [[nodiscard]] ClipRow times(double factor) const {
    return {{along[0] * factor, along[1] * factor, along[2] * factor}, offset * factor};
  }
  [[nodiscard]] ClipRow minus(const ClipRow& other) const {
    return {{along[0] - other.along[0], along[1] - other.along[1], along[2] - other.along[2]},
            offset - other.offset};
  }
};

ClipRow clip_row(const Camera& camera, std::size_t row) {
  const auto element = [&](std::size_t column) {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i)
      sum += double{camera.projection[4 * i + row]} * camera.view[4 * column + i];
    return sum;
  };
  return {{element(0), element(1), element(2)}, element(3)};
}

// A clip coordinate over the distance ahead is `constant + rest / distance`.
struct Divided {
  Divided(const ClipRow& row, const ClipRow& ahead)
      : constant(row.dot(ahead.along)), rest(row.minus(ahead.times(constant))) {}

  double constant;
  ClipRow rest;
};

// The place where all three are 0, by Cramer's rule.
Vec3 common_zero(const std::array<ClipRow, 3>& rows) {
  Vec3 sum{};
  double volume = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& a = rows[(i + 1) % 3].along;
    const Vec3& b = rows[(i + 2) % 3].along;
    const Vec3 normal{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    volume = rows[i].dot(normal);
    for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] -= rows[i].offset * normal[axis];
  }
  return {sum[0] / volume, sum[1] / volume, sum[2] / volume};
}

}  // namespace

ParticleParams seen_through(ParticleParams params, const Camera& camera, Extent size) {
  const double scale = 1 / clip_row(camera, 3).length();
  const ClipRow ahead = clip_row(camera, 3).times(scale);
  const Divided right(clip_row(camera, 0).times(scale), ahead);
  const Divided up(clip_row(camera, 1).times(camera.clip_y == ClipY::up ? scale : -scale), ahead);
  const Divided depth(clip_row(camera, 2).times(scale), ahead);
  const double across = right.rest.length();
  const double upward = up.rest.length();
  if (!std::isnormal(across * upward))
    throw InputError("the camera's matrices are no perspective projection");
  // Far above the rounding of floats, and far below a pixel.
  constexpr double slack = 1e-5;
  if (std::abs(right.rest.dot(up.rest.along)) > slack * across * upward)
    throw InputError("the camera's matrices skew the view");
  if (depth.rest.length() > slack) throw InputError("the camera's near plane is oblique");

  const auto [x, y, z] = ahead.along;
  const double yaw = std::atan2(x, z);
  const double pitch = std::atan2(y, std::hypot(x, z));
  const Vec3 level_right{std::cos(yaw), 0, -std::sin(yaw)};
  const Vec3 level_up{-std::sin(yaw) * y, std::cos(pitch), -std::cos(yaw) * y};
  const double lean = up.rest.dot(level_right);
  const double rise = up.rest.dot(level_up);
  constexpr double degrees = 180 / std::numbers::pi;
  params.camera = common_zero({right.rest, up.rest, ahead});
  params.yaw = yaw * degrees;
  params.pitch = pitch * degrees;
  params.roll = std::atan2(lean, rise) * degrees;
  params.mirrored = right.rest.dot(level_right) * rise < right.rest.dot(level_up) * lean;
  params.fov = 2 * std::atan(1 / upward) * degrees;
  params.stretch = across * size.width / (upward * size.height);
  params.shift = {right.constant / 2, -up.constant / 2};
  const double per_inverse_metre = depth.rest.dot(params.camera) + depth.rest.offset;
  params.depth_range = {-per_inverse_metre / depth.constant, per_inverse_metre / (1 - depth.constant)};
  return params;
}

}  // namespace rainbench::kernels
