#include "passes/harness/bar.h"

#include <fmt/core.h>

namespace rainbench {

std::string Bar::text() const {
  std::string words = half ? "the derived bounds for half precision" : "the derived bounds";
  if (is_users()) words = "your bar of ";
  if (max_error) words += fmt::format("an error of at most {}{}", *max_error, min_psnr ? " and " : "");
  if (min_psnr) words += fmt::format("a PSNR of at least {} dB", *min_psnr);
  if (only_repeats) words = "no reference: checked only for unwritten pixels, NaN and repeatability";
  return ignore_alpha ? words + ", without alpha" : words;
}

}  // namespace rainbench
