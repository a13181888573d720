#pragma once

#include <span>

#include "reports/results/median.h"

namespace rainbench::bench {

using reports::Estimate;
using reports::estimate_median;
using reports::fewest_for_interval;

// Throws std::invalid_argument for no samples.
inline double median(std::span<const double> samples) { return estimate_median(samples).value; }

// Whether the first and last thirds differ by more than `limit` (a share), and by more than their noise.
bool drifts(std::span<const double> samples, double limit);

}  // namespace rainbench::bench
