#pragma once

#include <functional>

#include "reference/numerics/colour_math.h"
#include "reference/numerics/filter.h"
#include "reference/numerics/store.h"
#include "reference/output.h"

// What the references of all image passes share.
namespace rainbench::reference {

using Rgb = Texel<3>;

// What interpolating a coordinate over an image and scaling it to pixels may cost, in ULP of the image's
// side.
inline constexpr double interpolation_ulps = 8;
// The same for a division by the image's size, and the sampler's product with it.
inline constexpr double normalising_ulps = 4;

// An image pass's input, and how its output is judged.
struct Canvas {
  const Image& frame;
  Format format = Format::rgba16f;
  Precision precision;
  RowSample sample;
  TakeBand take_band;

  [[nodiscard]] ColourMath math() const { return {precision.half}; }

  [[nodiscard]] Rgb texel(std::uint32_t x, std::uint32_t y) const {
    const Rgba& held = frame.at(x, y);
    const auto& channels = info_of(format).channels;
    return {load(held[0], channels[0]), load(held[1], channels[1]), load(held[2], channels[2])};
  }

  // The definition's p. A port may work it out from normalised coordinates.
  [[nodiscard]] Point centre(std::uint32_t x, std::uint32_t y) const {
    if (!precision.ported) return {x + 0.5, y + 0.5};
    return {{x + 0.5, rounding(frame.width(), interpolation_ulps)},
            {y + 0.5, rounding(frame.height(), interpolation_ulps)}};
  }

  // The definition's frame[p], as the shader comes by it.
  [[nodiscard]] Rgb own(std::uint32_t x, std::uint32_t y) const;
};

using Shade = std::function<Rgb(std::uint32_t x, std::uint32_t y)>;

// Stores `shade`'s colour, and the frame's alpha, for each pixel of the sampled rows. Each row has its own
// copy of `shade`, which may so remember things from one pixel to the next.
Expected paint(const std::string& name, const Canvas& canvas, const Shade& shade);

// mix(behind, colour, 1 - exp(-density)).
Rgb veil(ColourMath math, const Rgb& behind, const Vec3& colour, Bounded density);

// The definition's sample(): bilinear at a texel coordinate, clamped to the edge.
template <class Fetch>
Rgb sample(Extent size, Point at, const Canvas& canvas, Fetch fetch) {
  const auto axis = [&](Bounded coordinate, std::uint32_t texels) {
    if (canvas.precision.ported) coordinate.error += rounding(coordinate.largest(), normalising_ulps);
    return FilterAxis(coordinate, texels, Edge::clamped, canvas.precision.subtexel_bits);
  };
  Rgb texel =
      bilinear<3>(axis(at.x, size.width), axis(at.y, size.height), fetch, [&](double largest, std::size_t c) {
        return filter_rounding(largest, info_of(canvas.format).channels[c]);
      });
  for (Bounded& channel : texel) channel = canvas.math().narrow(channel);
  return texel;
}

// One texel, as a port reads it through a linear sampler. The coordinate may fall just short of the centre,
// and lose a whole step of the filter's weights. `fetch` gives the channels from `first` on.
template <std::size_t Channels, class Fetch>
Texel<Channels> sample_centre(Extent size, std::uint32_t x, std::uint32_t y, const Canvas& canvas,
                              Fetch fetch, std::size_t first = 0) {
  const auto slack = [&](std::uint32_t side) {
    return filter_step(canvas.precision.subtexel_bits) +
           rounding(side, interpolation_ulps + normalising_ulps);
  };
  const double across = slack(size.width), down = slack(size.height);
  Texel<Channels> texel = fetch(x, y);
  // The most that the texel itself, one beside it, one above or below, and one across a corner may differ
  // from it.
  std::array<std::array<double, 4>, Channels> gaps{};
  const auto see = [&](std::size_t place, std::uint32_t i, std::uint32_t j) {
    if (i >= size.width || j >= size.height) return;
    const Texel<Channels> other = fetch(i, j);
    for_each_channel<Channels>([&](std::size_t c) {
      gaps[c][place] = std::max(gaps[c][place], std::abs(other[c].value - texel[c].value) + other[c].error);
    });
  };
  const auto see_row = [&](std::size_t place, std::uint32_t j) {
    see(place, x, j);
    see(place + 1, x - 1, j);
    see(place + 1, x + 1, j);
  };
  see_row(0, y);
  see_row(2, y - 1);
  see_row(2, y + 1);
  for_each_channel<Channels>([&](std::size_t c) {
    const auto [itself, beside, above, corner] = gaps[c];
    texel[c].error = itself + across * beside + down * above + across * down * corner;
    // No filter works in fewer than 8 bits, even on an alpha of 2.
    const Channel channel = info_of(canvas.format).channels[first + c];
    texel[c].error += filter_rounding(
        std::abs(texel[c].value) + std::max(std::max(itself, beside), std::max(above, corner)),
        channel.encoding == Encoding::unorm && channel.bits < 8 ? byte_channel : channel);
    texel[c] = canvas.math().narrow(texel[c]);
  });
  return texel;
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
