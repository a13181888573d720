#pragma once

#include <array>
#include <cstdint>

#include "reference/numerics/bounded.h"
#include "reference/numerics/storage.h"

namespace rainbench::reference {

template <std::size_t Channels>
using Texel = std::array<Bounded, Channels>;

enum class Edge { clamped, repeating };

// Vulkan states no bound for a filter's arithmetic. We assume, and a probe checks, that it keeps the
// precision of the texels' format: one rounding for floats, and one for each of the two steps for codes.
inline double filter_rounding(double largest_texel, Channel channel) {
  if (!channel.is_float()) return 2 * spacing(largest_texel, channel);
  return largest_texel > 0 ? spacing(largest_texel, channel) : 0;
}

// Between the weights that a filter can give.
inline double filter_step(std::uint32_t subtexel_bits) {
  return std::bit_cast<double>(std::uint64_t{1023 - subtexel_bits} << 52);
}

// One axis of a bilinear sample, and the texels that a device may read for it.
struct FilterAxis {
  FilterAxis(Bounded coordinate, std::uint32_t texels, Edge edge, std::uint32_t subtexel_bits)
      : slack(coordinate.error + filter_step(subtexel_bits)), size_(texels), edge_(edge) {
    const double at = coordinate.value - 0.5;
    const auto cell = [&](double position) {
      const double reach = std::clamp(position, at - texels, at + texels);
      return static_cast<std::int64_t>(
          std::floor(edge == Edge::clamped ? std::clamp<double>(position, -1, texels) : reach));
    };
    left = cell(at);
    weight = at - std::floor(at);
    first = cell(at - slack);
    last = cell(at + slack) + 1;
  }

  [[nodiscard]] std::uint32_t texel(std::int64_t index) const {
    if (index >= 0 && index < size_) return static_cast<std::uint32_t>(index);
    return static_cast<std::uint32_t>(edge_ == Edge::clamped ? std::clamp<std::int64_t>(index, 0, size_ - 1)
                                                             : (index % size_ + size_) % size_);
  }

  double slack;  // how far the device's coordinate may lie from ours
  std::int64_t left;
  double weight;
  std::int64_t first;
  std::int64_t last;

 private:
  std::int64_t size_;
  Edge edge_;
};

// The bound is the slack of each axis times the steepest step between the texels within that slack, plus the
// texels' own error and `rounding_at(largest texel, channel)`.
template <std::size_t Channels, class Fetch, class Rounding>
Texel<Channels> bilinear(const FilterAxis& x, const FilterAxis& y, Fetch fetch, Rounding rounding_at) {
  struct Neighbourhood {
    double value = 0, least = unbounded, most = -unbounded, error = 0, step_x = 0, step_y = 0;
  };
  std::array<Neighbourhood, Channels> seen{};
  const auto weight = [](const FilterAxis& axis, std::int64_t index) {
    return index == axis.left ? 1 - axis.weight : index == axis.left + 1 ? axis.weight : 0;
  };
  const auto see = [&](std::int64_t i, std::int64_t j, const Texel<Channels>& texel,
                       const Texel<Channels>& before, const Texel<Channels>& above) {
    const double share = weight(x, i) * weight(y, j);
    for_each_channel<Channels>([&](std::size_t c) {
      const double value = texel[c].value;
      Neighbourhood& so_far = seen[c];
      so_far.value += share * value;
      so_far.least = std::min(so_far.least, value);
      so_far.most = std::max(so_far.most, value);
      so_far.error = std::max(so_far.error, texel[c].error);
      if (&before != &texel) so_far.step_x = std::max(so_far.step_x, std::abs(value - before[c].value));
      if (&above != &texel) so_far.step_y = std::max(so_far.step_y, std::abs(value - above[c].value));
    });
  };
  const auto at = [&](std::int64_t i, std::int64_t j) { return fetch(x.texel(i), y.texel(j)); };
  if (x.last == x.first + 1 && y.last == y.first + 1) {
    // The usual four texels, each fetched once.
    const Texel<Channels> a = at(x.first, y.first), b = at(x.last, y.first);
    const Texel<Channels> c = at(x.first, y.last), d = at(x.last, y.last);
    see(x.first, y.first, a, a, a);
    see(x.last, y.first, b, a, b);
    see(x.first, y.last, c, c, a);
    see(x.last, y.last, d, c, b);
  } else {
    for (std::int64_t j = y.first; j <= y.last; ++j) {
      for (std::int64_t i = x.first; i <= x.last; ++i)
        see(i, j, at(i, j), at(std::max(i - 1, x.first), j), at(i, std::max(j - 1, y.first)));
    }
  }
  Texel<Channels> result;
  for_each_channel<Channels>([&](std::size_t c) {
    const auto& [value, least, most, error, step_x, step_y] = seen[c];
    const double moved = std::min(x.slack * step_x + y.slack * step_y, most - least);
    result[c] = {value, moved + error + rounding_at(std::max(-least, most) + error, c)};
  });
  return result;
}

}  // namespace rainbench::reference
