#include "bench/timing/statistics.h"

#include <algorithm>
#include <cmath>

namespace rainbench::bench {

bool drifts(std::span<const double> samples, double limit) {
  const std::size_t third = samples.size() / 3;
  if (third < 2) return false;
  const Estimate first = estimate_median(samples.first(third));
  const Estimate last = estimate_median(samples.last(third));
  const bool apart = first.high < last.low || last.high < first.low;
  return apart && std::abs(last.value - first.value) > limit * std::min(first.value, last.value);
}

}  // namespace rainbench::bench
