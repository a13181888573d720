#pragma once

#include <functional>

#include "reference/numerics/filter.h"
#include "reference/numerics/store.h"
#include "reference/output.h"

// What the references of all image passes share.
namespace rainbench::reference {

using Rgb = Texel<3>;

// An image pass's input, and how its output is judged.
struct Canvas {
  const Image& frame;
  Format format = Format::rgba16f;
  Precision precision;
  RowSample sample;

  [[nodiscard]] Rgb own(std::uint32_t x, std::uint32_t y) const {
    const Rgba& texel = frame.at(x, y);
    const auto& channels = info_of(format).channels;
    return {load(texel[0], channels[0]), load(texel[1], channels[1]), load(texel[2], channels[2])};
  }
};

// Stores `shade`'s colour, and the frame's alpha, for each pixel of the sampled rows.
Expected paint(const std::string& name, const Canvas& canvas,
               const std::function<Rgb(std::uint32_t x, std::uint32_t y)>& shade);

// mix(behind, colour, 1 - exp(-density)).
Rgb veil(const Rgb& behind, const Vec3& colour, Bounded density);

// The definition's sample(): bilinear at a texel coordinate, clamped to the edge.
template <class Fetch>
Rgb sample(Extent size, Point at, const Canvas& canvas, Fetch fetch) {
  const auto axis = [&](Bounded coordinate, std::uint32_t texels) {
    if (canvas.precision.ported) coordinate.error += rounding(coordinate.largest(), 4);
    return FilterAxis(coordinate, texels, Edge::clamped, canvas.precision.subtexel_bits);
  };
  return bilinear<3>(axis(at.x, size.width), axis(at.y, size.height), fetch,
                     [&](double largest, std::size_t c) {
                       return filter_rounding(largest, info_of(canvas.format).channels[c]);
                     });
}

// The definition's tile(), on 8-bit codes that the kernel holds as half floats. Ours holds them exactly and
// measured from their neutral value, as `fetch` gives them; a port rounds them, and filters values near 1.
template <std::size_t Channels, class Fetch>
Texel<Channels> tile(Extent size, Point at, const Precision& precision, Fetch fetch) {
  constexpr double half_ulp = 0x1p-10;
  return bilinear<Channels>(
      FilterAxis(at.x * size.width, size.width, Edge::repeating, precision.subtexel_bits),
      FilterAxis(at.y * size.height, size.height, Edge::repeating, precision.subtexel_bits), fetch,
      [&](double largest, std::size_t) { return precision.ported ? half_ulp : half_ulp * largest; });
}

// What is left of a scroll once the host has taken away its whole turns, in doubles.
inline Bounded reduced(double turns) {
  const Bounded left = turns - std::floor(turns);
  return {left.value, left.error + 0x1p-50 * std::abs(turns)};
}

}  // namespace rainbench::reference
