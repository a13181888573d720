#pragma once

#include <optional>
#include <string>

#include "reference/output.h"

namespace rainbench {

// What an output must meet to pass. By default every value lies within its derived bound.
struct Bar {
  bool half = false;                // the bounds are derived for colour arithmetic in half floats
  std::optional<double> max_error;  // either of these takes the place of the bounds
  std::optional<double> min_psnr;   // in dB, with a peak of 1
  bool ignore_alpha = false;
  bool only_repeats = false;      // there is no reference: what is expected is another run's output
  bool against_manifest = false;  // the reference is another of the user's

  [[nodiscard]] bool is_users() const { return max_error || min_psnr; }
  // Holds an output to this bar. Bounds that are not the user's stay as they are.
  void apply_to(Expected& expected) const;

  // "the derived bounds", "your bar of a PSNR of at least 40 dB, without alpha".
  [[nodiscard]] std::string text() const;
};

}  // namespace rainbench
