#include "reference/depth_buffer.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rainbench {
namespace {

using reference::Bounded;

double largest_code(const DepthFormatInfo& info) { return (1U << info.unorm_bits) - 1; }

// A depth buffer is linear in 1 / metres between its planes, so the error is found there.
Bounded distance_stored_as(std::uint32_t code, const DepthBuffer& buffer) {
  using reference::rounding;
  const bool unorm = buffer.info().unorm_bits > 0;
  const double stored = unorm ? code / largest_code(buffer.info()) : std::bit_cast<float>(code);
  const double from = 1 / buffer.range().at_zero;
  const double to = 1 / buffer.range().at_one;
  const double inverse = (1 - stored) * from + stored * to;

  // The line's two coefficients as floats, its product and its sum; and reading UNORM, which is a division.
  const double rise = std::abs(to - from) * stored;
  const double error = rounding(from) + rounding(rise, unorm ? 4.5 : 2) + rounding(std::max(from, rise));
  // Twice the longest sight: from here on, a distance hides nothing, whatever it is.
  constexpr double out_of_sight = 1000;
  const auto metres = [](double of) { return 1 / std::max(of, 1 / out_of_sight); };
  const double most = metres(inverse - error);
  const Bounded moved = reference::spanning(metres(inverse), metres(inverse + error), most);
  return {moved.value, moved.error + rounding(most, 2.5)};
}

}  // namespace

std::string DepthBuffer::name() const { return std::string(info().name) + (reversed ? "-reversed" : ""); }

std::uint32_t DepthBuffer::encode(double metres) const {
  const double inverse = 1 / std::clamp(metres, near_metres, far_metres);
  const double span = 1 / near_metres - 1 / far_metres;
  const double stored = (reversed ? inverse - 1 / far_metres : 1 / near_metres - inverse) / span;
  if (info().unorm_bits == 0) return std::bit_cast<std::uint32_t>(static_cast<float>(stored));
  return static_cast<std::uint32_t>(std::lround(stored * largest_code(info())));
}

std::vector<DepthBuffer> all_depth_buffers() {
  std::vector<DepthBuffer> buffers;
  for (const DepthFormatInfo& row : depth_format_table)
    buffers.insert(buffers.end(), {{row.format, false}, {row.format, true}});
  return buffers;
}

reference::Bounded reference::SceneDepth::at(std::uint32_t x, std::uint32_t y) const {
  const double distance = metres->at(x, y);
  if (buffer) return distance_stored_as(buffer->encode(distance), *buffer);
  return std::clamp(distance, -unbounded, unbounded);
}

bool reference::SceneDepth::may_reject(std::uint32_t x, std::uint32_t y, Bounded z) const {
  if (metres == nullptr) return false;
  const DepthBuffer tested = buffer.value_or(DepthBuffer{});
  const double nearest = 1 / tested.near_metres, farthest = 1 / tested.far_metres;
  // In 1 / metres: a projection, its division and the interpolation, and both conversions to the format.
  const double steps =
      tested.info().unorm_bits > 0 ? 2 * (nearest - farthest) / largest_code(tested.info()) : 0;
  const double slack = rounding(1 / z.value + (tested.reversed ? farthest : nearest), 16) + steps;
  const double scene = 1 / std::clamp<double>(metres->at(x, y), tested.near_metres, tested.far_metres);
  return 1 / z.high() - slack <= scene || z.low() * (nearest - slack) <= 1;
}

}  // namespace rainbench
