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
using Costs = std::map<double, std::optional<Estimate>>;

constexpr double resolution = 0.02;
// Times from separate processes differ by up to this much, which no interval covers.
constexpr double usual_headroom = 0.01;
constexpr int most_confirmations = 4;
constexpr int most_fresh_starts = 6;

struct Search {
  const SearchRange& range;
  double budget;
  const CostOf& cost_of;
  Take steering = Take::searching;
  Costs costs;
  std::pair<double, double> latest{range.lowest, range.lowest};

  SearchResult run() {
    take(range.lowest);
    // A load that has passed may have made a value seem too dear. So the one that a result rests on is
    // measured afresh, and if it has room after all, the search goes on from there.
    for (int round = 0; round < most_fresh_starts; ++round) {
      const SearchResult result = answer();
      const bool none_fits = result.outcome == FitOutcome::nothing && first_measured() != costs.end();
      const std::optional<double> doubted = none_fits ? first_measured()->first : result.above;
      if (!doubted || doubted == result.value || !costs.at(*doubted)) return result;
      costs[*doubted] = cost_of(*doubted, Take::fresh);
      const double cost = at_most(*doubted);
      const double headroom = none_fits || doubted == range.highest ? 0 : usual_headroom;
      if (cost > budget * (1 - headroom)) return result;
      std::erase_if(costs, [&](const auto& each) { return each.second && each.second->high > cost; });
      latest = {*doubted, *doubted};
      if (round > 0) steering = Take::fresh;  // rough times have misled it twice
    }
    return {FitOutcome::unconfirmed, latest.second, {}, rises()};
  }

  SearchResult answer() {
    take(range.highest);
    // Ends that agree say nothing of a hump or a dip between them.
    if (costs.size() == 2 && fits(costs.begin()->first) == fits(range.highest))
      take(rounded(middle(range.lowest, range.highest)));
    look_above_the_unmeasured();

    std::optional<double> refuted;
    double headroom = usual_headroom;
    for (int round = 0; round < most_confirmations; ++round, headroom *= 2) {
      const bool takes_all = !refuted && fits(range.highest);
      const double target = budget * (1 - headroom);
      std::optional<double> value = takes_all ? range.highest : narrow(target);
      if (!value) value = narrow(budget);
      const bool none_fits = !value;
      if (none_fits) value = cheapest();
      if (!value) return {FitOutcome::nothing, refuted, {}, rises()};
      std::optional<double> above = first_misfit_above(*value);
      // On its way that may meet a value with room to spare, beyond one that only seemed to have none.
      for (auto larger = narrow(target); larger > value; larger = narrow(target)) {
        value = larger;
        above = first_misfit_above(*value);
      }
      costs[*value] = cost_of(*value, Take::fresh);
      if (fits(*value)) {
        const bool all_fit = std::ranges::all_of(costs, [&](const auto& each) { return fits(each.first); });
        return {all_fit ? FitOutcome::everything : FitOutcome::found, value, above, rises()};
      }
      if (none_fits) return {FitOutcome::nothing, value, {}, rises()};
      refuted = value;
    }
    return {FitOutcome::unconfirmed, refuted, {}, rises()};
  }

  // Where the lowest values have no cost, as under an empty sky, all that fit may lie just above them.
  void look_above_the_unmeasured() {
    while (std::ranges::none_of(costs, [&](const auto& each) { return fits(each.first); })) {
      const auto first = first_measured();
      if (first == costs.begin() || first == costs.end()) return;
      const double low = std::prev(first)->first;
      const double next = rounded(middle(low, first->first));
      if (first->first - low <= step_at(low) || costs.contains(next)) return;
      take(next);
    }
  }

  [[nodiscard]] Costs::const_iterator first_measured() const {
    return std::ranges::find_if(costs, [](const auto& each) { return each.second.has_value(); });
  }

  void take(double value) {
    if (costs.contains(value)) return;
    costs[value] = cost_of(value, steering);
    latest = {latest.second, value};
  }

  [[nodiscard]] double at_most(double value) const {
    return costs.at(value) ? costs.at(value)->high : HUGE_VAL;
  }
  [[nodiscard]] bool fits(double value) const { return at_most(value) <= budget; }

  // The least change that is worth a measurement.
  [[nodiscard]] double step_at(double value) const {
    return std::max(resolution * std::abs(value), range.whole ? 1 : 1e-5 * (range.highest - range.lowest));
  }

  // To the three digits or so that people would write.
  [[nodiscard]] double rounded(double value) const {
    const double digits = std::floor(std::log10(step_at(value) / 2));
    const double unit = std::pow(10, range.whole ? std::max(digits, 0.0) : digits);
    const double nearest =
        unit < 1 ? std::round(value / unit) / std::round(1 / unit) : std::round(value / unit) * unit;
    return std::clamp(nearest + 0.0, range.lowest, range.highest);
  }

  static double middle(double low, double high) {
    return low > 0 && high > 4 * low ? std::sqrt(low * high) : (low + high) / 2;
  }

  // The largest value that costs at most `target`, if any so far does.
  std::optional<double> narrow(double target) {
    // Most costs are nearly straight lines. Where these guesses do not settle it, halving does.
    constexpr int most_guesses = 5;
    for (int guesses = 0;; ++guesses) {
      const auto within = std::find_if(costs.rbegin(), costs.rend(),
                                       [&](const auto& each) { return at_most(each.first) <= target; });
      if (within == costs.rend()) return std::nullopt;
      const double low = within->first;
      if (within == costs.rbegin()) return low;
      const double high = std::prev(within)->first;
      if (high - low <= step_at(low)) return low;

      // What a device cannot run is often far too much, and is slow to find out.
      double next = low == 0 && !costs.at(high) ? high / 16 : middle(low, high);
      const auto [one, other] = latest;
      const double guess =
          other + (one - other) * (target - at_most(other)) / (at_most(one) - at_most(other));
      // A guess beside an end goes nearly a step from it, to close the gap from the other side.
      const double margin = std::min(0.7 * step_at(guess), (high - low) / 2);
      if (guesses < most_guesses && std::isfinite(at_most(one)) && guess > low - margin &&
          guess < high + margin)
        next = std::min(std::max(guess, low + margin), high - margin);
      if (costs.contains(rounded(next))) next = middle(low, high);
      if (costs.contains(rounded(next))) return low;
      take(rounded(next));
    }
  }

  // The values that only lack the headroom do not show where the budget ends, so it goes on past them.
  std::optional<double> first_misfit_above(double value) {
    for (double stride = 2 * step_at(value);; stride *= 2) {
      const auto misfit = std::find_if(costs.upper_bound(value), costs.end(),
                                       [&](const auto& each) { return !fits(each.first); });
      if (misfit == costs.end()) return std::nullopt;
      const double next = rounded(std::prev(misfit)->first + stride);
      if (next >= misfit->first) return misfit->first;
      take(next);
    }
  }

  [[nodiscard]] std::optional<double> cheapest() const {
    const double value =
        std::ranges::min_element(costs, {}, [&](const auto& each) { return at_most(each.first); })->first;
    return costs.at(value) ? std::optional(value) : std::nullopt;
  }

  // Whether the last cost is clearly above the first, and none is far below an earlier one.
  [[nodiscard]] bool rises() const {
    constexpr double far = 1.1;
    std::optional<Estimate> first;
    Estimate last;
    double dearest = 0;
    int measured = 0;
    for (const auto& [value, cost] : costs) {
      if (!cost) continue;
      if (dearest > far * cost->high) return false;
      dearest = std::max(dearest, cost->low);
      if (measured++ == 0) first = cost;
      last = *cost;
    }
    return measured < 2 || last.low > first->high * (1 + usual_headroom);
  }
};

}  // namespace

SearchResult search(const SearchRange& range, double budget, const CostOf& cost_of) {
  return Search{range, budget, cost_of}.run();
}

}  // namespace rainbench::bench
