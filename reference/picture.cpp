#include "reference/picture.h"

#include <cmath>

#include "support/parallel.h"

namespace rainbench::reference {

namespace {

Allowed allow_alpha(const Canvas& canvas, std::uint32_t x, std::uint32_t y) {
  const Channel channel = info_of(canvas.format).channels[3];
  const auto alpha = [&](std::uint32_t i, std::uint32_t j) {
    return load(canvas.frame.at(i, j)[3], channel);
  };
  if (!canvas.precision.ported) return allow(alpha(x, y));
  const auto fetch = [&](std::uint32_t i, std::uint32_t j) { return Texel<4>{{{}, {}, {}, alpha(i, j)}}; };
  return allow_stored(sample_centre<4>(canvas.frame.size(), x, y, canvas, fetch)[3], channel);
}

// Our kernels clamp before they store. A port need not, and then an overflow may give infinity.
void allow_overflow(Expected& expected, Format format) {
  for (std::size_t i = 0; i < expected.values.size(); ++i) {
    const Channel channel = info_of(format).channels[i % 4];
    const Allowed allowed = expected.values[i];
    if (channel.is_float() && std::abs(allowed.value) + allowed.bound >= range_of(channel).second)
      expected.alternatives.push_back({i, {std::copysign(INFINITY, allowed.value), 0}});
  }
}

}  // namespace

Rgb Canvas::own(std::uint32_t x, std::uint32_t y) const {
  if (!precision.ported) return texel(x, y);
  return sample_centre<3>(frame.size(), x, y, *this,
                          [&](std::uint32_t i, std::uint32_t j) { return texel(i, j); });
}

Expected paint(const std::string& name, const Canvas& canvas,
               const std::function<Rgb(std::uint32_t x, std::uint32_t y)>& shade) {
  Expected expected{Rows<Allowed>::blank(name, canvas.frame.size(), 4, canvas.sample)};
  parallel_for(expected.rows.size(), [&](std::size_t row) {
    const std::uint32_t y = expected.rows[row];
    for (std::uint32_t x = 0; x < canvas.frame.width(); ++x) {
      const Rgb colour = shade(x, y);
      const Rgb own = canvas.texel(x, y);
      for (std::uint32_t c = 0; c < 3; ++c) {
        const Channel channel = info_of(canvas.format).channels[c];
        // Our kernels round to the nearest sRGB code, which undoes the error of decoding. A port need not.
        const bool keeps_its_code = channel.encoding == Encoding::srgb && !canvas.precision.ported &&
                                    colour[c].value == own[c].value && colour[c].error == own[c].error;
        expected.at(x, row, c) = keeps_its_code ? allow({own[c].value, 0}) : allow_stored(colour[c], channel);
      }
      expected.at(x, row, 3) = allow_alpha(canvas, x, y);
    }
  });
  if (canvas.precision.ported || canvas.precision.blended) allow_overflow(expected, canvas.format);
  return expected;
}

Rgb veil(ColourMath math, const Rgb& behind, const Vec3& colour, Bounded density) {
  if (density.is_exactly(0)) return behind;
  // The kernel's density is never negative, however wide its bound.
  const double least = std::max(density.low(), 0.0);
  const Bounded thinnest = exp(Bounded(-least, rounding(least)));
  const Bounded thickest = exp(Bounded(-density.high(), rounding(std::min(density.high(), 1e3))));
  // In halves, the density's roundings and the exponential's move the cover by under 4 ULP of 1.
  const Bounded cover =
      math.narrow(1 - spanning(std::exp(-density.value), thickest.low(), thinnest.high()), 5, 1);
  Rgb veiled;
  for (std::size_t c = 0; c < 3; ++c) veiled[c] = math.blend(behind[c], math.narrow(colour[c]), cover);
  return veiled;
}

}  // namespace rainbench::reference
