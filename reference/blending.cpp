#include "reference/blending.h"

#include <numbers>

namespace rainbench::reference {
namespace {

// Of source + destination * (1 - alpha), where none of them is larger than given. Vulkan promises only the
// precision of the attachment, so each input and each operation may take either neighbour.
double one_blend(Channel channel, double source, double destination) {
  if (channel.is_float()) {
    const double share = spacing(1, channel);
    constexpr double flushed = 0x1p-14;
    // The source; alpha and the product, which add up to one; 1 - alpha; and the sum.
    return share * (source + 2.5 * destination) + flushed * (3 + destination);
  }
  const double held = std::min(destination, 1.0);
  const double of_alpha = spacing(0, channel.encoding == Encoding::srgb ? byte_channel : channel) * held;
  // Codes add exactly, so either the product is rounded or the sum is. sRGB is decoded, and encoded again.
  const double steps = channel.encoding == Encoding::srgb ? 2.5 : 1;
  return spacing(std::min(source, 1.0), channel) + of_alpha + steps * spacing(held, channel);
}

}  // namespace

void Overlaps::add(Bounded density) {
  const auto above = std::ranges::upper_bound(least_densities, std::max(density.low(), 0.0));
  ++counts_[above - least_densities.begin() - 1];
}

double Overlaps::roundings() const {
  double total = counts_[0];
  double kept = 1;
  for (std::size_t kind = 1; kind < counts_.size(); ++kind) {
    if (counts_[kind] == 0) continue;
    const double by_all = std::exp(-least_densities[kind] * counts_[kind]);
    total += kept * (1 - by_all) / (1 - std::exp(-least_densities[kind]));
    kept *= by_all;
  }
  return total;
}

Rgb veil_by_blending(const Canvas& canvas, const Rgb& behind, const Vec3& colour, Bounded density,
                     const Overlaps& overlaps) {
  Rgb veiled = veil(canvas.math(), behind, colour, density);
  const double roundings = overlaps.roundings();
  if (roundings == 0) return veiled;
  const double alpha = 1 - std::exp(-density.high());
  // The shader's exponential, its complement and the product with the colour.
  const double of_shader = 8 * (canvas.precision.half ? 0x1p-10 : float_ulp);
  for (std::size_t c = 0; c < 3; ++c) {
    const Channel channel = info_of(canvas.format).channels[c];
    // The pixel moves steadily towards the colour, so it is largest at one end. Its error adds to that.
    const double largest = std::max(behind[c].largest(), veiled[c].largest());
    const auto error_given = [&](double error) {
      return roundings * (one_blend(channel, colour[c] * alpha, largest + error) +
                          of_shader * (colour[c] + largest + error));
    };
    // An error that gives no more than itself holds after every draw, by induction.
    double assumed = 0;
    double error = error_given(assumed);
    while (error > assumed && error < unbounded) error = error_given(assumed = 1.25 * error);
    veiled[c].error += std::min(error, unbounded);
  }
  return veiled;
}

double snapping(const Precision& precision) {
  if (!precision.blended || !precision.ported) return 0;
  return std::ldexp(std::numbers::sqrt2, -static_cast<int>(precision.subpixel_bits));
}

}  // namespace rainbench::reference
