#include "passes/harness/bar.h"

#include <fmt/core.h>

#include <cmath>

namespace rainbench {

void Bar::apply_to(Expected& expected) const {
  expected.rules = {ignore_alpha ? 3U : 4U, min_psnr, max_error || !min_psnr, "", expected.rules.blended};
  if (!is_users()) return;
  const auto bound = static_cast<float>(max_error.value_or(std::pow(10, -min_psnr.value_or(0) / 20)));
  for (Allowed& allowed : expected.values) allowed = {allowed.value, bound};
  for (Alternative& other : expected.alternatives) other.allowed.bound = bound;
}

std::string Bar::text() const {
  std::string words = half ? "the derived bounds for half precision" : "the derived bounds";
  if (is_users()) words = "your bar of ";
  if (max_error) words += fmt::format("an error of at most {}{}", *max_error, min_psnr ? " and " : "");
  if (min_psnr) words += fmt::format("a PSNR of at least {} dB", *min_psnr);
  if (against_manifest) words += " against its reference";
  if (only_repeats) words = "no reference: checked only for unwritten pixels, NaN and repeatability";
  return ignore_alpha ? words + ", without alpha" : words;
}

}  // namespace rainbench
