#include "reference/picture.h"

#include <cmath>

#include "support/lists.h"
#include "support/parallel.h"

namespace rainbench::reference {

namespace {

Allowed allow_alpha(const Canvas& canvas, std::uint32_t x, std::uint32_t y) {
  const Channel channel = info_of(canvas.format).channels[3];
  const auto alpha = [&](std::uint32_t i, std::uint32_t j) {
    return load(canvas.frame.at(i, j)[3], channel);
  };
  if (!canvas.precision.ported) return allow(alpha(x, y));
  const auto fetch = [&](std::uint32_t i, std::uint32_t j) { return Texel<1>{alpha(i, j)}; };
  return allow_stored(sample_centre<1>(canvas.frame.size(), x, y, canvas, fetch, 3)[0], channel);
}

// Our kernels clamp before they store. A port need not, and then an overflow may give infinity.
void allow_overflow(const Expected& expected, std::size_t index, Channel channel,
                    std::vector<Alternative>& others) {
  const Allowed allowed = expected.values[index];
  if (channel.is_float() && std::abs(allowed.value) + allowed.bound >= range_of(channel).second)
    others.push_back({index, {std::copysign(INFINITY, allowed.value), 0}});
}

// Returns the row's alternatives.
[[gnu::flatten]] std::vector<Alternative> paint_row(Expected& expected, std::size_t row, const Canvas& canvas,
                                                    const Shade& shade) {
  const auto channels = info_of(canvas.format).channels;
  const std::uint32_t y = expected.rows[row];
  std::vector<Alternative> others;
  for (std::uint32_t x = 0; x < canvas.frame.width(); ++x) {
    const Rgb colour = shade(x, y);
    for (std::uint32_t c = 0; c < 3; ++c) {
      const Bounded own = load(canvas.frame.at(x, y)[c], channels[c]);
      // Our kernels round to the nearest sRGB code, which undoes the error of decoding. A port need not.
      const bool keeps_its_code = channels[c].encoding == Encoding::srgb && !canvas.precision.ported &&
                                  colour[c].value == own.value && colour[c].error == own.error;
      expected.at(x, row, c) = keeps_its_code ? allow({own.value, 0}) : allow_stored(colour[c], channels[c]);
    }
    expected.at(x, row, 3) = allow_alpha(canvas, x, y);
    if (!canvas.precision.ported && !canvas.precision.blended) continue;
    for_each_channel<4>([&](std::size_t c) {
      allow_overflow(expected, row * expected.row_length() + std::size_t{4} * x + c, channels[c], others);
    });
  }
  return others;
}

}  // namespace

[[gnu::flatten]] Rgb Canvas::own(std::uint32_t x, std::uint32_t y) const {
  if (!precision.ported) return texel(x, y);
  return sample_centre<3>(frame.size(), x, y, *this,
                          [&](std::uint32_t i, std::uint32_t j) { return texel(i, j); });
}

Expected paint(const std::string& name, const Canvas& canvas, const Shade& shade) {
  constexpr std::size_t band_pixels = std::size_t{1920} * 1088;
  const std::vector<std::uint32_t> rows = canvas.sample.pick(canvas.frame.height());
  const std::size_t band = canvas.take_band ? band_pixels / canvas.frame.width() : rows.size();
  Expected expected{{name, canvas.frame.size()}};
  for (std::span left(rows);; left = left.subspan(band)) {
    const std::span next = left.first(std::min(band, left.size()));
    expected.rows.assign(next.begin(), next.end());
    expected.values.resize(expected.rows.size() * expected.row_length());
    std::vector<std::vector<Alternative>> others(expected.rows.size());
    parallel_for(others.size(),
                 [&](std::size_t row) { others[row] = paint_row(expected, row, canvas, Shade(shade)); });
    expected.alternatives.clear();
    for (const std::vector<Alternative>& of_row : others) extend(expected.alternatives, of_row);
    if (left.size() <= band) return expected;
    canvas.take_band(expected);
  }
}

[[gnu::flatten]] Rgb veil(ColourMath math, const Rgb& behind, const Vec3& colour, Bounded density) {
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
