#include "reports/results/median.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace rainbench::reports {
namespace {

// How many of n sorted samples can go from each end: the count below the true median is binomial(n, 1/2).
std::size_t droppable_from_each_end(std::size_t n) {
  double log_term = -static_cast<double>(n) * std::numbers::ln2;
  double tail = std::exp(log_term);
  for (std::size_t dropped = 0;; ++dropped) {
    log_term += std::log(static_cast<double>(n - dropped) / static_cast<double>(dropped + 1));
    tail += std::exp(log_term);
    if (tail > 0.025) return dropped;
  }
}

}  // namespace

Estimate estimate_median(std::span<const double> samples) {
  if (samples.empty()) throw std::invalid_argument("there are no samples to take the median of");
  std::vector<double> sorted(samples.begin(), samples.end());
  std::sort(sorted.begin(), sorted.end());
  const std::size_t n = sorted.size();
  const std::size_t dropped = droppable_from_each_end(n);
  return {(sorted[(n - 1) / 2] + sorted[n / 2]) / 2, sorted[dropped], sorted[n - 1 - dropped]};
}

}  // namespace rainbench::reports
