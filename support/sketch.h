#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace rainbench {

// A picture in few numbers: a count sketch. Every value is added to one sum with a random sign, so the sums
// of two pictures lie about as far apart as the pictures do, wherever in them the difference is.
struct Sketch {
  std::string digest;  // equal for equal pictures
  std::uint64_t pixels = 0;
  std::vector<double> colour;
  std::vector<double> alpha;
  // Of the colour against the input's: what a pass that drew nothing would score against this picture.
  double input_psnr = 0;
  double input_error = 0;

  [[nodiscard]] bool is_finite(bool with_alpha) const;
};

// Stored sketches are compared with new ones, so what this computes can never change.
Sketch sketch_of(std::span<const float> rgba, std::span<const float> input = {});

// In dB with a peak of 1: of the colour, or of alpha if that is lower. Its standard error is 0.5 dB for
// colour and 1.1 dB for alpha. Minus infinity for pictures of different sizes.
double estimate_psnr(const Sketch& one, const Sketch& other, bool with_alpha);

}  // namespace rainbench
