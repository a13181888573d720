#include "reports/verdict/change.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/error.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

constexpr std::size_t fewest_to_judge = 3;

// The three uncertainties are independent, so their logarithms add in quadrature.
Estimate time_ratio(const Estimate& base, const Estimate& next) {
  const auto margin = [](double of_base, double of_next) {
    return std::exp(std::hypot(std::log(of_base), std::log(of_next), process_noise));
  };
  const double ratio = next.value / base.value;
  return {ratio, ratio / margin(base.high / base.value, next.value / next.low),
          ratio * margin(base.value / base.low, next.high / next.value)};
}

Change change_by_interval(const Estimate& ratio, double limit) {
  if (ratio.low > limit) return Change::slower;
  if (ratio.high < 1 / limit) return Change::faster;
  return ratio.high <= limit && ratio.low >= 1 / limit ? Change::same : Change::unsure;
}

Change change_when_blind(const Estimate& ratio, double limit) {
  if (ratio.value > blind_ratio && ratio.low > limit) return Change::slower;
  if (ratio.value < 1 / blind_ratio && ratio.high < 1 / limit) return Change::faster;
  return change_by_interval(ratio, limit) == Change::same ? Change::same : Change::unsure;
}

}  // namespace

Estimate time_estimate(const BenchmarkRow& row) {
  Estimate time = estimate_median(row.samples);
  // The samples of one placement are not independent, which the row's own interval allows for.
  if (row.placements > 1) {
    time.low = std::clamp(row.time_low, std::ranges::min(row.samples), time.low);
    time.high = std::max(time.high, row.time_high);
  }
  // Nor are a drifting row's, so its median could lie anywhere among most of them.
  if (row.unstable) {
    std::vector<double> sorted = row.samples;
    std::sort(sorted.begin(), sorted.end());
    const std::size_t outliers = sorted.size() / 20;
    time.low = std::min(time.low, sorted[outliers]);
    time.high = std::max(time.high, sorted[sorted.size() - 1 - outliers]);
  }
  return time;
}

bool has_ratio(Change change) {
  return change == Change::slower || (change >= Change::unsure && change <= Change::same);
}

bool fails(Change change, bool doubt_fails) {
  return change < Change::unsure || (change == Change::unsure && doubt_fails);
}

std::string change_name(Change change) {
  constexpr std::array names{"slower",   "wrong", "crashed",      "different", "invalid", "missing",
                             "spilling", "worse", "incomparable", "unsure",    "faster",  "better",
                             "same",     "new",   "skipped",      "unjudged"};
  return names.at(static_cast<std::size_t>(change));
}

double parse_threshold(std::string_view text) {
  const std::string_view trimmed = trim(text);
  if (!trimmed.ends_with('%')) {
    throw InputError(fmt::format("--threshold: '{}' needs a percent sign, as in 5%", text));
  }
  const double percent = parse_number(trimmed.substr(0, trimmed.size() - 1), "--threshold");
  if (percent <= 0) throw InputError(fmt::format("--threshold: '{}' must be above 0%", text));
  return percent / 100;
}

TimeChange judge_time(const BenchmarkRow& base, const BenchmarkRow& next, double threshold, bool software) {
  const Estimate ratio = time_ratio(time_estimate(base), time_estimate(next));
  if (software) return {change_when_blind(ratio, 1 + threshold), ratio};
  if (base.clock == next.clock && std::min(base.samples.size(), next.samples.size()) >= fewest_to_judge) {
    return {change_by_interval(ratio, 1 + threshold), ratio};
  }
  const Change change = change_when_blind(ratio, 1 + threshold);
  return {change == Change::same ? Change::unsure : change, ratio};
}

bool stands_out(const Estimate& ratio, std::vector<double> others, double threshold) {
  // A burst of load can double a few rows, but then it rarely leaves the others within a quarter.
  constexpr double far = 2, surely = 1.5, steady = 1.25;
  if (others.empty() || ratio.low <= 1 + threshold) return false;
  std::ranges::sort(others);
  const double drift = estimate_median(others).value;
  return others[(others.size() - 1) * 3 / 4] < steady * drift && ratio.value > far * drift &&
         ratio.low > std::max(surely, 1 + threshold) * drift;
}

void enter_change(Ledger& ledger, const std::string& name, Change change, bool failing, const char* kind) {
  const Entry entry{kind, name, change_name(change)};
  if (failing) return ledger.fail(entry);
  has_ratio(change) ? ledger.tick(entry) : ledger.excuse(entry);
}

std::string doubt_of(std::span<const Estimate> unsure, double threshold) {
  double most = 0;
  for (const Estimate& ratio : unsure) most = std::max(most, ratio.high - 1);
  if (most <= threshold) return {};
  return fmt::format("; a slow-down of up to {:.0f}% could have been missed", std::ceil(100 * most));
}

std::string method_difference(std::uint32_t base, std::uint32_t next) {
  return base == next ? "" : fmt::format("the timing method changed from {} to {}", base, next);
}

}  // namespace rainbench::reports
