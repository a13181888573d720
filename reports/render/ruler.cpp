#include "reports/render/ruler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/results/units.h"

namespace rainbench::reports {
namespace {

constexpr double most_steps = 6;
constexpr double tick_slack = 1e-6;

// Multiples of `step` from the last at or below `low` to the first at or above `high`.
std::vector<double> multiples_around(double low, double high, double step) {
  const double first = std::floor(low / step + tick_slack);
  const int steps = std::max(1, static_cast<int>(std::ceil(high / step - tick_slack) - first));
  std::vector<double> values;
  for (int i = 0; i <= steps; ++i) values.push_back((first + i) * step);
  return values;
}

std::vector<double> linear_ticks(double low, double high, Scale scale) {
  // A zoomed axis spans at least 10 %, so that noise does not look like a change.
  const double margin = std::max(0.0, 0.1 * std::abs(high) - (high - low)) / 2;
  low = scale == Scale::from_zero ? std::min(low, 0.0) : low - margin;
  high = scale == Scale::from_zero ? std::max(high, 0.0) : high + margin;
  const double least_step = high - low > 1e-9 ? (high - low) / most_steps : 1;
  const double decade = std::pow(10, std::floor(std::log10(least_step)));
  const double digit = least_step / decade;
  return multiples_around(low, high, decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10));
}

std::vector<double> logarithmic_ticks(double low, double high, double base) {
  const double first = std::log(low) / std::log(base);
  const double last = std::log(high) / std::log(base);
  std::vector<double> powers =
      multiples_around(first, last, std::max(1.0, std::ceil((last - first) / most_steps)));
  for (double& power : powers) power = std::pow(base, power);
  if (base != 10 || last - first > 2) return powers;

  std::vector<double> values;
  for (const double power : powers) values.insert(values.end(), {power, 2 * power, 5 * power});
  while (values[1] <= low) values.erase(values.begin());
  while (values.size() > 2 && values[values.size() - 2] >= high) values.pop_back();
  return values;
}

}  // namespace

bool can_show(const Axis& axis, double value) {
  return std::abs(value) < 1e18 && (axis.scale != Scale::logarithmic || value > 1e-9);
}

Ruler::Ruler(const Axis& axis, const std::vector<double>& values)
    : logarithmic_(axis.scale == Scale::logarithmic), ticks_(axis.ticks) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (!ticks_.empty()) {
    low_ = scaled(std::min(*least, ticks_.front().value));
    high_ = scaled(std::max(*most, ticks_.back().value));
    const double margin = high_ > low_ ? (high_ - low_) / 25 : 1;
    low_ -= margin;
    high_ += margin;
    return;
  }
  const std::vector<double> round =
      logarithmic_ ? logarithmic_ticks(*least, *most, axis.base) : linear_ticks(*least, *most, axis.scale);
  const TimeUnit unit{round.front(), round.back()};
  for (const double value : round) {
    ticks_.push_back({value, axis.of_times ? fmt::format("{:g} {}", value / unit.microseconds(), unit.name())
                             : axis.format ? axis.format(value)
                                           : fmt::format("{:g}", value)});
  }
  low_ = scaled(ticks_.front().value);
  high_ = scaled(ticks_.back().value);
}

double Ruler::scaled(double value) const { return logarithmic_ ? std::log(value) : value; }

}  // namespace rainbench::reports
