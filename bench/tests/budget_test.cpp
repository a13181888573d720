#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <optional>
#include <random>
#include <set>
#include <vector>

#include "bench/budget/over_time.h"
#include "bench/budget/search.h"

namespace rainbench::bench {
namespace {

using reports::FitOutcome;
using CostCurve = std::function<double(double)>;

constexpr SearchRange particles{0, 1 << 24, true};

// A device whose times scatter by `noise`, and whose intervals are that wide. It cannot measure a NaN.
struct MadeUpDevice {
  CostCurve curve;
  double noise = 0.001;
  double fresh_factor = 1;
  unsigned seed = 0;
  std::vector<double> taken;
  std::set<double> confirmed;
  std::size_t load_start = 0;  // from this take on, and before that one, all is so many times slower
  std::size_t load_end = 0;
  double load = 1;

  SearchResult fit(double budget, const SearchRange& range = particles) {
    std::mt19937 random(seed);
    return search(range, budget, [&](double value, Take take) -> std::optional<Estimate> {
      EXPECT_TRUE(value >= range.lowest && value <= range.highest &&
                  (!range.whole || value == std::floor(value)));
      const double slowed = taken.size() >= load_start && taken.size() < load_end ? load : 1;
      taken.push_back(value);
      const double scatter = noise * (static_cast<double>(random() % 2001) / 1000 - 1);
      const double time = slowed * curve(value) * (1 + scatter) * (take == Take::fresh ? fresh_factor : 1);
      if (std::isnan(time)) return std::nullopt;
      if (take == Take::fresh && time * (1 + noise) <= budget) confirmed.insert(value);
      return Estimate{time, time * (1 - noise), time * (1 + noise)};
    });
  }
};

double straight_cost(double count) { return 70 + count / 40000; }

TEST(Search, FindsTheEdgeOfASmoothCostInFewSteps) {
  for (const CostCurve& curve :
       std::vector<CostCurve>{straight_cost, [](double x) { return 70 + std::pow(x / 1e5, 1.3); },
                              [](double x) { return 70 + std::sqrt(x) / 20; }}) {
    MadeUpDevice device{curve};
    const SearchResult result = device.fit(150);
    ASSERT_EQ(result.outcome, FitOutcome::found);
    EXPECT_TRUE(result.rises);
    EXPECT_TRUE(device.confirmed.contains(*result.value));
    EXPECT_LE(curve(*result.value), 149);
    EXPECT_GT(curve(*result.value * 1.08), 150);
    EXPECT_GT(curve(*result.above) * 1.002, 150);
    EXPECT_LT(*result.above, *result.value * 1.15);
    EXPECT_LE(device.taken.size(), 13U);  // the value above is measured too
  }
}

TEST(Search, NoiseNeverGivesAnAnswerThatIsOverTheBudget) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    MadeUpDevice device{.curve = straight_cost, .noise = 0.03, .seed = seed};
    const SearchResult result = device.fit(150);
    ASSERT_LE(device.taken.size(), 60U) << seed;
    if (result.outcome == FitOutcome::unconfirmed) continue;
    ASSERT_EQ(result.outcome, FitOutcome::found) << seed;
    EXPECT_TRUE(device.confirmed.contains(*result.value)) << seed;
    EXPECT_LE(straight_cost(*result.value), 150) << seed;
    EXPECT_GT(straight_cost(*result.value), 125) << seed;
  }
}

TEST(Search, ALoadThatHasPassedDoesNotLowerTheAnswer) {
  int searches = 0;
  for (const double load : {1.05, 1.3, 2.0, 10.0}) {
    for (std::size_t start = 0; start < 8; ++start) {
      for (const std::size_t takes : {1, 2, 3, 5, 8, 12}) {
        MadeUpDevice device{
            .curve = straight_cost, .load_start = start, .load_end = start + takes, .load = load};
        const SearchResult result = device.fit(150);
        if (device.taken.size() <= device.load_end) continue;  // it has not passed
        ++searches;
        ASSERT_TRUE(result.value);
        EXPECT_EQ(result.outcome, FitOutcome::found) << load << " from " << start << " for " << takes;
        EXPECT_LE(straight_cost(*result.value), 150) << load << " from " << start << " for " << takes;
        EXPECT_GT(straight_cost(*result.value), 145) << load << " from " << start << " for " << takes;
      }
    }
  }
  EXPECT_GT(searches, 0);
}

TEST(Search, RoughTimesThatAreAlwaysTooHighDoNotLowerTheAnswer) {
  const auto gentle = [](double count) { return 140 + count / 1e6; };
  const SearchResult result = MadeUpDevice{.curve = gentle, .fresh_factor = 0.97}.fit(150);
  EXPECT_EQ(result.outcome, FitOutcome::found);
  EXPECT_NEAR(0.97 * gentle(*result.value), 148.5, 0.5);
}

TEST(Search, LooksJustAboveValuesThatHaveNoCost) {
  MadeUpDevice device{[](double x) { return x < 40 ? std::nan("") : 100 + x; }};
  EXPECT_NEAR(*device.fit(150, {1, 1000}).value, 48, 1);
}

TEST(Search, StopsJustBelowAStep) {
  MadeUpDevice device{[](double x) { return 40 + 50 * std::floor(x / 1e6); }};
  const SearchResult result = device.fit(150);
  EXPECT_EQ(result.outcome, FitOutcome::found);
  EXPECT_LT(*result.value, 3e6);
  EXPECT_GE(*result.value, 0.98 * 3e6);
  EXPECT_GE(*result.above, 3e6);

  MadeUpDevice few{[](double x) { return x <= 7 ? 10 : 200; }};
  const SearchResult exact = few.fit(150, {1, 64, true});
  EXPECT_EQ(exact.value, 7);
  EXPECT_EQ(exact.above, 8);
}

TEST(Search, FindsRealValuesOnEitherSideOfZero) {
  for (const double edge : {-30.0, 0.0, 0.37}) {
    MadeUpDevice device{[&](double x) { return x <= edge ? 100 : 200; }};
    const double value = *device.fit(150, {-90, 90}).value;
    EXPECT_LE(value, edge);
    EXPECT_GE(value, edge - 0.021 * std::abs(edge) - 0.002);
  }
}

TEST(Search, AFlatCostFitsEverywhereOrNowhere) {
  MadeUpDevice device{[](double) { return 100; }};
  const SearchResult roomy = device.fit(100.5);
  EXPECT_EQ(roomy.outcome, FitOutcome::everything);
  EXPECT_EQ(roomy.value, particles.highest);
  EXPECT_FALSE(roomy.rises);
  const SearchResult tight = device.fit(99);
  EXPECT_EQ(tight.outcome, FitOutcome::nothing);
  EXPECT_FALSE(tight.rises);
}

TEST(Search, SaysWhenARisingCostFitsEverywhereOrNowhere) {
  MadeUpDevice device{straight_cost};
  EXPECT_EQ(device.fit(1000).outcome, FitOutcome::everything);
  const SearchResult none = device.fit(60);
  EXPECT_EQ(none.outcome, FitOutcome::nothing);
  EXPECT_EQ(none.value, 0);
  EXPECT_TRUE(none.rises);
}

TEST(Search, ACostThatFallsOrPeaksIsNotSaidToFitEverywhere) {
  for (const CostCurve& curve : std::vector<CostCurve>{
           [](double x) { return 200 - 100 * x; }, [](double x) { return 200 - 200 * std::abs(x - 0.52); }}) {
    const SearchResult result = MadeUpDevice{curve}.fit(150, {0, 1});
    EXPECT_EQ(result.outcome, FitOutcome::found);
    EXPECT_EQ(result.value, 1);
    EXPECT_FALSE(result.rises);
  }
}

TEST(Search, JudgesByTheUpperEndOfTheInterval) {
  const auto wide = [](double, Take) { return Estimate{100, 90, 160}; };
  EXPECT_EQ(search(particles, 150, wide).outcome, FitOutcome::nothing);
}

TEST(Search, WhatIsWrongOrUnmeasuredNeverFits) {
  MadeUpDevice device{[](double x) { return x > 1e6 ? std::nan("") : straight_cost(x); }};
  EXPECT_NEAR(*device.fit(150).value, 0.99e6, 0.01e6);
  const SearchResult none = MadeUpDevice{[](double) { return std::nan(""); }}.fit(150);
  EXPECT_EQ(none.outcome, FitOutcome::nothing);
  EXPECT_FALSE(none.value);
}

TEST(Search, BacksOffFromAnAnswerThatDoesNotHoldAndGivesUpInTheEnd) {
  MadeUpDevice slower{.curve = straight_cost, .fresh_factor = 1.03};
  const SearchResult result = slower.fit(150);
  EXPECT_EQ(result.outcome, FitOutcome::found);
  EXPECT_LE(1.03 * straight_cost(*result.value), 150);
  MadeUpDevice much_slower{.curve = straight_cost, .fresh_factor = 1.5};
  EXPECT_EQ(much_slower.fit(150).outcome, FitOutcome::unconfirmed);
}

TEST(OverTime, AHiccupIsNotThePeak) {
  int calls = 0;
  const reports::Played played = time_frames(10, [&](std::uint32_t frame) {
    return ++calls == 3 ? 900.0 : frame == 6 ? 50.0 : 20.0;
  });
  EXPECT_EQ(played.peak, 6U);
  EXPECT_EQ(played.times, (std::vector<double>{20, 20, 20, 20, 20, 20, 50, 20, 20, 20}));
}

TEST(OverTime, SetsTheFirstMinuteAgainstTheLast) {
  double clock = 0;
  std::vector<reports::Sustained> so_far;
  const auto keep = [&](const reports::Sustained& run) { so_far.push_back(run); };
  const auto throttled = [&] { return (clock += 0.125) < 200 ? 100.0 : 125.0; };
  const reports::Sustained run = sustain(600, throttled, keep, [&] { return clock; });
  EXPECT_EQ(run.window, 60);
  EXPECT_EQ(run.first, 100);
  EXPECT_EQ(run.last, 125);
  EXPECT_EQ(run.times.size(), 120U);
  EXPECT_EQ(run.seconds.back(), 600);
  ASSERT_EQ(so_far.size(), 2400U);
  EXPECT_EQ(so_far.front().times, std::vector{100.0});
  const reports::Sustained& after_300_s = so_far[1199];
  EXPECT_EQ(after_300_s.seconds.back(), 300);
  EXPECT_EQ(after_300_s.first, 100);
  EXPECT_EQ(after_300_s.last, 125);

  const reports::Sustained one_sample = sustain(0.1, throttled, keep, [&] { return clock; });
  EXPECT_EQ(one_sample.times, std::vector{125.0});
  EXPECT_EQ(one_sample.first, one_sample.last);
}

}  // namespace
}  // namespace rainbench::bench
