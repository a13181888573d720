#include "support/sketch.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/digest.h"

namespace rainbench {
namespace {

constexpr std::size_t colour_sums = 128;
constexpr std::size_t alpha_sums = 32;

// SplitMix64's finaliser.
std::uint64_t scrambled(std::uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

double psnr_of(const std::vector<double>& one, const std::vector<double>& other, double values) {
  if (one.size() != other.size()) return -HUGE_VAL;
  double squares = 0;
  for (std::size_t i = 0; i < one.size(); ++i) squares += (one[i] - other[i]) * (one[i] - other[i]);
  return std::isnan(squares) ? -HUGE_VAL : -10 * std::log10(squares / values);
}

}  // namespace

bool Sketch::is_finite(bool with_alpha) const {
  const auto finite = [](double sum) { return std::isfinite(sum); };
  return std::ranges::all_of(colour, finite) && (!with_alpha || std::ranges::all_of(alpha, finite));
}

Sketch sketch_of(std::span<const float> rgba, std::span<const float> input) {
  Sketch sketch{"", rgba.size() / 4, std::vector<double>(colour_sums), std::vector<double>(alpha_sums)};
  std::uint64_t checksum = 0;
  const bool alike = rgba.size() == input.size() || rgba.size() == 2 * input.size();  // one frame, or two
  double squares = alike ? 0 : HUGE_VAL;
  sketch.input_error = squares;
  for (std::size_t i = 0; i < rgba.size(); ++i) {
    const std::uint64_t dice = scrambled((i + 1) * 0x9e3779b97f4a7c15);
    double& sum = i % 4 == 3 ? sketch.alpha[dice % alpha_sums] : sketch.colour[dice % colour_sums];
    sum += rgba[i] * (1 - 2 * static_cast<double>(dice >> 63));
    checksum += scrambled(dice ^ std::bit_cast<std::uint32_t>(rgba[i]));
    if (!alike || i % 4 == 3) continue;
    const double error = std::abs(double{rgba[i]} - input[i < input.size() ? i : i - input.size()]);
    squares += error * error;
    sketch.input_error = std::max(sketch.input_error, error);
  }
  sketch.input_psnr = -10 * std::log10(squares / (3 * static_cast<double>(sketch.pixels)));
  sketch.digest = Digest().add(std::to_string(checksum)).hex();
  // Shorter to store, and far finer than any bar.
  for (std::vector<double>* sums : {&sketch.colour, &sketch.alpha}) {
    for (double& sum : *sums) sum = std::round(sum * 1e6) / 1e6;
  }
  return sketch;
}

double estimate_psnr(const Sketch& one, const Sketch& other, bool with_alpha) {
  if (one.pixels != other.pixels) return -HUGE_VAL;
  if (one.digest == other.digest) return HUGE_VAL;
  const auto pixels = static_cast<double>(one.pixels);
  return std::min(psnr_of(one.colour, other.colour, 3 * pixels),
                  with_alpha ? psnr_of(one.alpha, other.alpha, pixels) : HUGE_VAL);
}

}  // namespace rainbench
