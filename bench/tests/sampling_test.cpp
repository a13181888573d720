#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "bench/timing/clock.h"
#include "bench/timing/rotation.h"
#include "bench/timing/sampler.h"
#include "kernels/gpu/errors.h"

namespace rainbench::bench {
namespace {

// Samples `time_at(index, seconds so far)` on a made-up clock, on which each sample takes `sample_seconds`.
struct MadeUpRun {
  double seconds = 0;
  Series series;

  MadeUpRun(bool software, double sample_seconds, double noise,
            const std::function<double(int, double)>& time_at) {
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    int index = 0;
    const auto take = [&](std::size_t) {
      seconds += sample_seconds;
      return time_at(index++, seconds) * std::exp(noise * normal(random));
    };
    series = collect_samples(sampling_policy(software), 1, take, [&] { return seconds; });
  }
};

double steady_hundred(int /*index*/, double /*seconds*/) { return 100; }

TEST(Median, MatchesThePublishedRanksOfItsInterval) {
  const auto of_ranks = [](int count) {
    std::vector<double> ranks;
    for (int rank = count; rank > 0; --rank) ranks.push_back(rank);
    const Estimate estimate = estimate_median(ranks);
    return std::vector{estimate.low, estimate.value, estimate.high};
  };
  EXPECT_EQ(of_ranks(1), (std::vector{1.0, 1.0, 1.0}));
  EXPECT_EQ(of_ranks(6), (std::vector{1.0, 3.5, 6.0}));
  EXPECT_EQ(of_ranks(9), (std::vector{2.0, 5.0, 8.0}));
  EXPECT_EQ(of_ranks(100), (std::vector{40.0, 50.5, 61.0}));
}

TEST(Median, IntervalCoversTheTruthOfSkewedSamples) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> skewed(0, 1);
  int covered = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> samples(30);
    for (double& sample : samples) sample = skewed(random);
    const Estimate estimate = estimate_median(samples);
    covered += estimate.low <= 1 && 1 <= estimate.high ? 1 : 0;
  }
  EXPECT_GE(covered, 1880);
  EXPECT_LE(covered, 1950);
}

TEST(Sampler, NoSamplesAndImpossibleOnesAreErrors) {
  EXPECT_THROW(estimate_median({}), std::invalid_argument);
  for (const double time : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
    EXPECT_THROW(collect_samples(sampling_policy(false), 1, [&](std::size_t) { return time; }),
                 std::runtime_error);
  }
}

TEST(Sampler, ACompilingFirstSampleDoesNotMoveTheResult) {
  for (const bool software : {false, true}) {
    const MadeUpRun run(software, 0.0015, 0.001, [](int index, double) { return index == 0 ? 1e5 : 100; });
    EXPECT_NEAR(run.series.median.value, 100, 0.1);
    EXPECT_LT(*std::max_element(run.series.samples.begin(), run.series.samples.end()), 101);
  }
}

TEST(Sampler, WaitsForARampToEnd) {
  const MadeUpRun run(false, 0.0015, 0.0002,
                      [](int, double seconds) { return 100 + 1000 * std::max(0.0, 0.05 - seconds); });
  EXPECT_NEAR(run.series.samples.front(), 100, 0.2);
  EXPECT_FALSE(run.series.unstable);
}

TEST(Sampler, QuietSamplesStopEarlyAndNoisyOnesAtTheCap) {
  const SamplingPolicy policy = sampling_policy(false);
  const MadeUpRun quiet(false, 0.0015, 0.0005, steady_hundred);
  EXPECT_EQ(quiet.series.samples.size(), policy.wanted_samples);
  const MadeUpRun noisy(false, 0.0015, 0.05, steady_hundred);
  EXPECT_GT(noisy.seconds, policy.cap_seconds);
  EXPECT_LT(noisy.seconds, policy.cap_seconds + policy.warm_up_cap_seconds + 0.01);
  EXPECT_FALSE(noisy.series.unstable);
}

TEST(Sampler, ATinyKernelEndsByTheWallClockNotByItsOwnTime) {
  const MadeUpRun run(false, 0.001, 0.3, [](int, double) { return 0.001; });
  EXPECT_LT(run.seconds, 0.25);
}

TEST(Sampler, ASlowKernelGetsAnIntervalUnlessItIsVerySlow) {
  EXPECT_EQ(MadeUpRun(true, 0.5, 0.01, steady_hundred).series.samples.size(), fewest_for_interval);
  EXPECT_EQ(MadeUpRun(true, 30, 0.01, steady_hundred).series.samples.size(), 1U);
}

TEST(Sampler, ASeriesThatDriftsAFifthIsUnstable) {
  EXPECT_TRUE(MadeUpRun(false, 0.0015, 0.005, [](int, double seconds) {
                return 100 + 130 * seconds;
              }).series.unstable);
  for (const double slope : {20.0, -20.0}) {
    std::vector<double> samples(30);
    for (std::size_t index = 0; index < 30; ++index)
      samples[index] = 100 + slope * static_cast<double>(index) / 29;
    EXPECT_TRUE(drifts(samples, sampling_policy(true).drift_limit));
  }
}

TEST(Sampler, ABriefSampleLeavesOutItsFirstUnlessThatIsAll) {
  for (const double sample_seconds : {0.004, 0.1}) {
    double seconds = 0;
    const auto take = [&] { return (seconds += sample_seconds) == sample_seconds ? 500.0 : 100.0; };
    EXPECT_EQ(sample_briefly(take, [&] { return seconds; }), sample_seconds < 0.01 ? 100 : 500);
  }
}

TEST(Clock, ACpuClockThatCountsInTicksIsNotUsed) {
  const auto is_fine = [](double step_us, double lump_us) {
    int reads = 0;
    return cpu_clock_is_fine([&] {
      ++reads;
      return std::floor(reads / 4.0) * step_us + (reads > 1 ? lump_us : 0);
    });
  };
  EXPECT_TRUE(is_fine(1, 0));
  EXPECT_TRUE(is_fine(1, 4000));
  EXPECT_FALSE(is_fine(10000, 0));
}

TEST(Rotation, SetsOutgrowTheCacheWithinMemory) {
  const auto sets = [](std::uint64_t set_mib, std::uint64_t memory_mib, const char* type = "discrete") {
    return cold_sets({.bytes_read = set_mib << 20, .set_bytes = set_mib << 20},
                     {.type = type, .limits{.memory_bytes = memory_mib << 20}});
  };
  EXPECT_EQ(sets(32, 80000), 16U);
  EXPECT_EQ(sets(1024, 80000), 3U);
  EXPECT_EQ(sets(0, 80000), 48U);
  EXPECT_EQ(sets(1024, 2048), 1U);
  EXPECT_EQ(sets(8, 2048, "software"), 4U);
}

TEST(Rotation, NoSetReturnsBeforeItsTurnEvenAcrossBatches) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const double frame_us = std::exp(std::uniform_real_distribution<double>(0, 11)(random));
    const BatchPlan plan = plan_batches(random() % 48 + 1, frame_us, 1500, true);
    EXPECT_GE(static_cast<double>(plan.repeats) * frame_us, std::min(1500.0, 1000 * frame_us));
    EXPECT_EQ(plan.lead_in > 0, frame_us < 5000);
    std::size_t due = 0;
    for (std::size_t batch = 0; batch < 2 * plan.batches; ++batch) {
      for (std::size_t step = 0; step < plan.length(); ++step) {
        ASSERT_EQ(plan.set_at(batch % plan.batches, step), due++ % plan.sets);
      }
    }
    EXPECT_GE(plan.batches_for_all_sets() * plan.length(), plan.sets);
    EXPECT_LT((plan.batches_for_all_sets() - 1) * plan.length(), plan.sets);
  }
}

TEST(Rotation, InPlaceNoSetServesTwiceAndTheLastRewoundDoNotServe) {
  for (std::size_t sets = 1; sets <= 48; ++sets) {
    for (const double frame_us : {3.0, 70.0, 9000.0}) {
      const BatchPlan plan = each_set_once(plan_batches(sets, frame_us, 1500, true));
      EXPECT_GE(plan.repeats, 1U);
      EXPECT_EQ(plan.batches, 1U);
      EXPECT_LE(2 * plan.length(), sets + 1);
    }
  }
}

}  // namespace
}  // namespace rainbench::bench
