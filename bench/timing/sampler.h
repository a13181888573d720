#pragma once

#include <functional>
#include <span>
#include <vector>

#include "reports/results/median.h"

namespace rainbench::bench {

using reports::Estimate, reports::estimate_median, reports::fewest_for_interval;

// Throws std::invalid_argument for no samples.
inline double median(std::span<const double> samples) { return estimate_median(samples).value; }

struct SamplingPolicy {
  double warm_up_seconds = 0;
  double warm_up_cap_seconds = 0;  // for times that do not settle
  std::size_t wanted_samples = 0;  // before their noise is believed
  double noise_target = 0;         // half the median's interval, as a share of it
  double one_turn_target = 0;      // the same, where one turn of the placements is enough
  double drift_limit = 0;
  double cap_seconds = 0;       // ends sampling once there are enough for an interval
  double hard_cap_seconds = 0;  // ends it in any case
  std::size_t placements = 1;
  double placing_cap_seconds = 0;  // for preparing them, and one turn of each
};

SamplingPolicy sampling_policy(bool software);

struct Series {
  std::vector<double> samples;
  Estimate median;
  bool unstable = false;
};

// Whether the first and last thirds differ by more than `limit` (a share), and by more than their noise.
bool drifts(std::span<const double> samples, double limit);

// Seconds since some fixed moment.
double steady_seconds();

// Where there are several placements, each has its turn: a sample that is dropped, since it finds the caches
// as the one before left them, and then this many.
inline constexpr std::size_t samples_per_turn = 2;

// Warms up, then calls `take` for each placement in turn until the median is quiet and steady or time is up.
// Throws std::runtime_error if a sample is not a positive number.
Series collect_samples(const SamplingPolicy& policy, std::size_t placements,
                       const std::function<double(std::size_t)>& take,
                       const std::function<double()>& now = steady_seconds);

// The median of a few milliseconds' samples, for one half of a gate's pair. The first is left out if there
// are more, since it found the caches as another process left them.
double sample_briefly(const std::function<double()>& take,
                      const std::function<double()>& now = steady_seconds);

}  // namespace rainbench::bench
