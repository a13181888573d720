#include "bench/budget/search.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

namespace rainbench::bench {
namespace {

using reports::Estimate;
using reports::FitOutcome;

constexpr double resolution = 0.02;
// Times from separate processes differ by up to this much, which no interval covers.
constexpr double usual_headroom = 0.01;
constexpr int most_confirmations = 4;

class Search {
 public:
  Search(const SearchRange& range, double budget, const CostOf& cost_of)
      : range_(range), budget_(budget), cost_of_(&cost_of) {}

  SearchResult run() {
    take(range_.lowest);
    take(range_.highest);
    // Ends that agree say nothing of a hump or a dip between them.
    if (fits(range_.lowest) == fits(range_.highest)) take(rounded(middle(range_.lowest, range_.highest)));

    std::optional<double> refuted;
    double headroom = usual_headroom;
    for (int round = 0; round < most_confirmations; ++round, headroom *= 2) {
      const bool takes_all = !refuted && fits(range_.highest);
      std::optional<double> answer = takes_all ? range_.highest : narrow(budget_ * (1 - headroom));
      if (!answer) answer = narrow(budget_);
      const bool none_fits = !answer;
      if (none_fits) answer = cheapest();
      if (!answer) return {FitOutcome::nothing, refuted, {}, rises()};
      const std::optional<double> above = first_misfit_above(*answer);
      costs_[*answer] = (*cost_of_)(*answer, Take::fresh);
      if (fits(*answer)) {
        const bool all_fit = std::ranges::all_of(costs_, [&](const auto& each) { return fits(each.first); });
        return {all_fit ? FitOutcome::everything : FitOutcome::found, answer, above, rises()};
      }
      if (none_fits) return {FitOutcome::nothing, answer, {}, rises()};
      refuted = answer;
    }
    return {FitOutcome::unconfirmed, refuted, {}, rises()};
  }

 private:
  void take(double value) {
    if (costs_.contains(value)) return;
    costs_[value] = (*cost_of_)(value, Take::searching);
    latest_ = {latest_.second, value};
  }

  [[nodiscard]] double at_most(double value) const {
    return costs_.at(value) ? costs_.at(value)->high : HUGE_VAL;
  }
  [[nodiscard]] bool fits(double value) const { return at_most(value) <= budget_; }

  // The least change that is worth a measurement.
  [[nodiscard]] double step_at(double value) const {
    return std::max(resolution * std::abs(value), range_.whole ? 1 : 1e-5 * (range_.highest - range_.lowest));
  }

  // To the three digits or so that people would write.
  [[nodiscard]] double rounded(double value) const {
    const double digits = std::floor(std::log10(step_at(value) / 2));
    const double unit = std::pow(10, range_.whole ? std::max(digits, 0.0) : digits);
    const double nearest =
        unit < 1 ? std::round(value / unit) / std::round(1 / unit) : std::round(value / unit) * unit;
    return std::clamp(nearest + 0.0, range_.lowest, range_.highest);
  }

  static double middle(double low, double high) {
    return low > 0 && high > 4 * low ? std::sqrt(low * high) : (low + high) / 2;
  }

  // The largest value that costs at most `target`, if any so far does.
  std::optional<double> narrow(double target) {
    // Most costs are nearly straight lines. Where these guesses do not settle it, halving does.
    constexpr int most_guesses = 5;
    for (int guesses = 0;; ++guesses) {
      const auto within = std::find_if(costs_.rbegin(), costs_.rend(),
                                       [&](const auto& each) { return at_most(each.first) <= target; });
      if (within == costs_.rend()) return std::nullopt;
      const double low = within->first;
      if (within == costs_.rbegin()) return low;
      const double high = std::prev(within)->first;
      if (high - low <= step_at(low)) return low;

      // What a device cannot run is often far too much, and is slow to find out.
      double next = low == 0 && !costs_.at(high) ? high / 16 : middle(low, high);
      const auto [one, other] = latest_;
      const double guess =
          other + (one - other) * (target - at_most(other)) / (at_most(one) - at_most(other));
      // A guess beside an end goes nearly a step from it, to close the gap from the other side.
      const double margin = std::min(0.7 * step_at(guess), (high - low) / 2);
      if (guesses < most_guesses && std::isfinite(at_most(one)) && guess > low - margin &&
          guess < high + margin)
        next = std::min(std::max(guess, low + margin), high - margin);
      if (costs_.contains(rounded(next))) next = middle(low, high);
      if (costs_.contains(rounded(next))) return low;
      take(rounded(next));
    }
  }

  // The values that only lack the headroom do not show where the budget ends, so it goes on past them.
  std::optional<double> first_misfit_above(double value) {
    for (double stride = 2 * step_at(value);; stride *= 2) {
      const auto misfit = std::find_if(costs_.upper_bound(value), costs_.end(),
                                       [&](const auto& each) { return !fits(each.first); });
      if (misfit == costs_.end()) return std::nullopt;
      const double next = rounded(std::prev(misfit)->first + stride);
      if (next >= misfit->first) return misfit->first;
      take(next);
    }
  }

  [[nodiscard]] std::optional<double> cheapest() const {
    const double value =
        std::ranges::min_element(costs_, {}, [&](const auto& each) { return at_most(each.first); })->first;
    return costs_.at(value) ? std::optional(value) : std::nullopt;
  }

  // Whether the last cost is clearly above the first, and none is far below an earlier one.
  [[nodiscard]] bool rises() const {
    constexpr double far = 1.1;
    std::optional<Estimate> first;
    Estimate last;
    double dearest = 0;
    int measured = 0;
    for (const auto& [value, cost] : costs_) {
      if (!cost) continue;
      if (dearest > far * cost->high) return false;
      dearest = std::max(dearest, cost->low);
      if (measured++ == 0) first = cost;
      last = *cost;
    }
    return measured < 2 || last.low > first->high * (1 + usual_headroom);
  }

  SearchRange range_;
  double budget_;
  const CostOf* cost_of_;
  std::map<double, std::optional<Estimate>> costs_;
  std::pair<double, double> latest_{range_.lowest, range_.lowest};
};

}  // namespace

SearchResult search(const SearchRange& range, double budget, const CostOf& cost_of) {
  return Search(range, budget, cost_of).run();
}

}  // namespace rainbench::bench
