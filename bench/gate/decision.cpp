#include "bench/gate/decision.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rainbench::bench {
namespace {

// The expected spread counts as much as this many observed rounds.
constexpr std::size_t prior_rounds = 4;

// For a whole unchanged suite, at each look.
constexpr double false_alarm_risk = 0.002;

// P(|t| < sqrt(degrees) tan(angle)), by the finite series that whole degrees of freedom have.
double student_within(double angle, std::size_t degrees) {
  const double cosine = std::cos(angle);
  const bool odd = degrees % 2 == 1;
  double term = odd ? cosine : 1;
  double sum = 0;
  for (std::size_t power = odd ? 1 : 0; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// The standard deviation of a round's pairs, unmoved by a few stalls.
double scatter_of(const Round& round) {
  constexpr double sigmas_per_median_deviation = 1.4826;
  const double centre = median(round);
  std::vector<double> deviations = round;
  for (double& value : deviations) value = std::abs(value - centre);
  return sigmas_per_median_deviation * median(deviations);
}

struct Location {
  double centre = 0;
  double error = 0;
  std::size_t degrees = 0;
};

// Yuen's trimmed mean, so that one disturbed round in five can neither hide a change nor make one. Its
// variance is pooled with the expected one, since two or three rounds may agree by chance.
Location locate(std::vector<double> medians, double expected_variance) {
  std::sort(medians.begin(), medians.end());
  const std::size_t trimmed = medians.size() / 5;
  const std::size_t kept = medians.size() - 2 * trimmed;
  const double centre = mean_of(std::span(medians).subspan(trimmed, kept));

  const double lowest = medians[trimmed];
  const double highest = medians[trimmed + kept - 1];
  for (double& value : medians) value = std::clamp(value, lowest, highest);
  const double winsorised_mean = mean_of(medians);
  double squares = 0;
  for (const double value : medians) squares += (value - winsorised_mean) * (value - winsorised_mean);

  const auto count = static_cast<double>(medians.size());
  const std::size_t degrees = prior_rounds + kept - 1;
  const double variance = (prior_rounds * expected_variance + squares * count / static_cast<double>(kept)) /
                          static_cast<double>(degrees);
  return {centre, std::sqrt(variance / count), degrees};
}

}  // namespace

double student_quantile(double tail, std::size_t degrees) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int step = 0; step < 30; ++step) {
    const double middle = (low + high) / 2;
    (student_within(middle, degrees) < 1 - 2 * tail ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees)) * std::tan(low);
}

double noise_of(const Round& round) {
  constexpr double error_of_a_median = 1.2533;  // against a mean's, for normal noise
  return error_of_a_median * scatter_of(round) / std::sqrt(static_cast<double>(round.size()));
}

Judgement judge_rounds(std::span<const Round> rounds, const GateRule& rule) {
  std::vector<double> medians;
  std::vector<double> variances;
  for (const Round& round : rounds) {
    medians.push_back(median(round));
    // What scatters the pairs, such as a neighbour's use of the cache, also outlasts a round.
    variances.push_back(std::pow(noise_of(round), 2) + std::pow(scatter_of(round) / 2, 2));
  }
  const auto [centre, error, degrees] = locate(medians, std::pow(rule.expected_bias, 2) + median(variances));
  const double margin = student_quantile(0.025, degrees) * error;
  const double alarm_margin =
      student_quantile(false_alarm_risk / static_cast<double>(rule.rows), degrees) * error;
  const double limit = std::log1p(rule.threshold);

  Judgement judgement{.ratio{std::exp(centre), std::exp(centre - margin), std::exp(centre + margin)}};
  const bool changed = rounds.size() >= rounds_to_prove && std::abs(centre) > alarm_margin;
  if (changed && centre - margin > limit) {
    judgement.change = reports::Change::slower;
  } else if (changed && centre < -limit) {
    judgement.change = reports::Change::faster;
  } else if (centre >= -limit && centre + margin < limit) {
    judgement.change = reports::Change::same;
  }
  return judgement;
}

}  // namespace rainbench::bench
