#pragma once

#include <span>

namespace rainbench::reports {

struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

// Fewer samples than this have no 95 % interval of their median.
inline constexpr std::size_t fewest_for_interval = 6;

// The median between two order statistics that hold the true one with at least 95 % confidence, whatever
// the distribution. Too few samples give their whole range. Throws std::invalid_argument for none.
Estimate estimate_median(std::span<const double> samples);

}  // namespace rainbench::reports
