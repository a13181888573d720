#include "bench/timing/sampler.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

#include "support/lists.h"

namespace rainbench::bench {
namespace {

constexpr std::size_t most_samples = 500;

bool has_settled(std::span<const double> samples, double tolerance) {
  constexpr std::size_t window = 4;
  if (samples.size() < 2 * window) return false;
  const double before = median(samples.last(2 * window).first(window));
  return std::abs(median(samples.last(window)) - before) <= tolerance * before;
}

void warm_up(const SamplingPolicy& policy, const std::function<double()>& take,
             const std::function<double()>& now) {
  const double start = now();
  std::vector<double> discarded;
  while (true) {
    discarded.push_back(take());
    const double spent = now() - start;
    if (spent >= policy.warm_up_cap_seconds) return;
    if (spent >= policy.warm_up_seconds && has_settled(discarded, 2 * policy.noise_target)) return;
  }
}

double half_width(const Estimate& estimate) { return (estimate.high - estimate.low) / 2 / estimate.value; }

// `quiet`: more samples would not narrow the interval, or need not.
bool has_enough(const SamplingPolicy& policy, const Series& series, bool quiet, double spent) {
  const std::size_t count = series.samples.size();
  if (spent >= policy.hard_cap_seconds || count >= most_samples) return true;
  if (spent >= policy.cap_seconds) return count >= fewest_for_interval;
  return count >= policy.wanted_samples && quiet && !series.unstable;
}

// Each sample over its own placement's median, so that a step from one to the next is not taken for drift.
std::vector<double> levelled(std::vector<double> samples, std::span<const double> medians) {
  for (std::size_t index = 0; index < samples.size(); ++index)
    samples[index] /= medians[index / samples_per_turn % medians.size()];
  return samples;
}

// Noise of a third of the placements' scatter adds only 5 % to it.
bool placements_dominate(const std::vector<double>& level, const std::vector<double>& medians) {
  return medians.size() >= fewest_for_interval &&
         3 * half_width(estimate_median(level)) <= half_width(estimate_median(medians));
}

// A placement's samples share its luck, so however many there are, they count as one.
Estimate widened(const Estimate& estimate, const std::vector<double>& medians) {
  const Estimate among = estimate_median(medians);
  return {estimate.value, std::min(estimate.low, among.low), std::max(estimate.high, among.high)};
}

// One turn cannot tell drift from the placements' scatter, but an interval this narrow has room for neither.
// One that is a little wider will do if it has no trend, and a second turn would not narrow it.
bool one_turn_suffices(const SamplingPolicy& policy, const Series& series, const std::vector<double>& level,
                       const std::vector<double>& medians) {
  if (medians.size() < fewest_for_interval || series.samples.size() != samples_per_turn * medians.size())
    return false;
  const double width = half_width(widened(series.median, medians));
  return width <= policy.one_turn_target ||
         (width <= 0.4 * policy.drift_limit && placements_dominate(level, medians) &&
          !drifts(series.samples, 2 * policy.one_turn_target));
}

}  // namespace

SamplingPolicy sampling_policy(bool software) {
  // A software device shares its cores with the whole machine, so no patience makes it quiet.
  if (software) {
    return {.wanted_samples = 10,
            .noise_target = 0.02,
            .drift_limit = 0.1,
            .cap_seconds = 0.08,
            .hard_cap_seconds = 5};
  }
  return {.warm_up_seconds = 0.015,
          .warm_up_cap_seconds = 0.08,
          .wanted_samples = 30,
          .noise_target = 0.001,
          .one_turn_target = 0.0015,
          .drift_limit = 0.01,
          .cap_seconds = 0.15,
          .hard_cap_seconds = 5,
          .placements = 9,  // the fewest whose interval can ignore an outlier
          .placing_cap_seconds = 0.6};
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool drifts(std::span<const double> samples, double limit) {
  const std::size_t third = samples.size() / 3;
  if (third < 2) return false;
  const Estimate first = estimate_median(samples.first(third));
  const Estimate last = estimate_median(samples.last(third));
  const bool apart = first.high < last.low || last.high < first.low;
  return apart && std::abs(last.value - first.value) > limit * std::min(first.value, last.value);
}

Series collect_samples(const SamplingPolicy& policy, std::size_t placements,
                       const std::function<double(std::size_t)>& take, const std::function<double()>& now) {
  const auto take_checked = [&](std::size_t placement) {
    const double sample = take(placement);
    if (!std::isfinite(sample) || sample <= 0) {
      throw std::runtime_error(fmt::format("the clock gave a time of {}", sample));
    }
    return sample;
  };
  // Preparing this many has run the kernel already, and one that is still slow counts as an outlier.
  if (placements < policy.placements || placements == 1)
    warm_up(policy, [&] { return take_checked(0); }, now);

  const double start = now();
  const bool alone = placements == 1;
  Series series;
  std::vector<std::vector<double>> by_placement(placements);
  for (bool enough = false; !enough;) {
    for (std::size_t placement = 0; placement < placements; ++placement) {
      if (!alone) take_checked(placement);
      for (std::size_t kept = 0; kept < (alone ? 1 : samples_per_turn); ++kept)
        by_placement[placement].push_back(series.samples.emplace_back(take_checked(placement)));
    }
    series.median = estimate_median(series.samples);
    const std::vector<double> medians = mapped(by_placement, median);
    const std::vector<double> level = levelled(series.samples, medians);
    series.unstable = drifts(level, policy.drift_limit);
    const bool quiet =
        half_width(series.median) <= policy.noise_target || placements_dominate(level, medians);
    enough =
        one_turn_suffices(policy, series, level, medians) || has_enough(policy, series, quiet, now() - start);
  }
  series.median = widened(series.median, mapped(by_placement, median));
  return series;
}

double sample_briefly(const std::function<double()>& take, const std::function<double()>& now) {
  constexpr double burst_seconds = 0.006;
  const double start = now();
  std::vector<double> samples{take()};
  while (now() - start < burst_seconds) samples.push_back(take());
  return median(std::span(samples).subspan(samples.size() > 1 ? 1 : 0));
}

}  // namespace rainbench::bench
