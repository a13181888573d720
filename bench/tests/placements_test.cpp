#include "bench/timing/placements.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "bench/row_runner.h"
#include "bench/tests/find_row.h"

namespace rainbench::bench {
namespace {

// Each placement has a time of its own, and is ten times slower for one sample after another's turn.
Series sample_placements(const std::vector<double>& times) {
  double seconds = 0;
  std::size_t cached = 0;
  const auto take = [&](std::size_t placement) {
    seconds += 0.0015;
    return times.at(placement) * (std::exchange(cached, placement) == placement ? 1 : 10);
  };
  return collect_samples(sampling_policy(false), times.size(), take, [&] { return seconds; });
}

TEST(PlacedSamples, WeighEachPlacementAlikeAndLeaveOutWhatFindsAnothersCache) {
  const std::vector<double> times{130, 100, 101};
  const Series series = sample_placements(times);
  EXPECT_EQ(series.median.value, 101);
  for (const double time : times)
    EXPECT_EQ(std::ranges::count(series.samples, time) * 3, std::ssize(series.samples));
}

TEST(PlacedSamples, HaveAnIntervalThatCountsPlacementsAndIgnoresOneOutlier) {
  const Series series = sample_placements({90, 101, 102, 103, 104, 105, 106, 107, 120});
  EXPECT_GT(estimate_median(series.samples).low, 101);
  EXPECT_EQ(series.median.low, 101);
  EXPECT_EQ(series.median.high, 107);
}

TEST(PlacedSamples, DriftWithTimeAndNotFromOnePlacementToTheNext) {
  const auto drifts_at = [](double share_a_second) {
    double seconds = 0;
    const auto take = [&](std::size_t placement) {
      seconds += 0.02;
      return (100 + 2 * static_cast<double>(placement)) * (1 + share_a_second * seconds);
    };
    SamplingPolicy policy = sampling_policy(false);
    if (share_a_second > 0) policy.cap_seconds = 0.3;
    return collect_samples(policy, 3, take, [&] { return seconds; }).unstable;
  };
  EXPECT_FALSE(drifts_at(0));
  EXPECT_TRUE(drifts_at(0.1));
}

TEST(PlacedSamples, EndEarlyOnlyWhereTheirNoiseIsSmallBesideThePlacementsScatter) {
  const auto samples_with = [](double noise) {
    double seconds = 0;
    int taken = 0;
    const auto take = [&](std::size_t placement) {
      seconds += 0.0015;
      return 100 + static_cast<double>(placement) + noise * std::sin(++taken);
    };
    return collect_samples(sampling_policy(false), 9, take, [&] { return seconds; }).samples.size();
  };
  EXPECT_EQ(samples_with(0.1), 36U);
  EXPECT_GT(samples_with(20), 36U);
}

TEST(PlacedSamples, TakeOneTurnAndNoWarmUpOnlyWhereTheyAgree) {
  const auto batches_with = [](double scatter, double drift) {
    int taken = 0;
    const auto take = [&](std::size_t placement) {
      return 100 + scatter * static_cast<double>(placement % 2) + drift * ++taken;
    };
    collect_samples(sampling_policy(false), 9, take, [&] { return 0.0015 * taken; });
    return taken;
  };
  EXPECT_EQ(batches_with(0.25, 0), 27);
  EXPECT_EQ(batches_with(0.75, 0), 27);
  EXPECT_EQ(batches_with(0.85, 0), 54);
  EXPECT_GT(batches_with(0, 0.03), 27);
}

class PlacedRow : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(gpu.take_messages(), testing::IsEmpty()); }

  LiveRow open(const std::string& name) { return row_runner.open(find_row(specs, name)); }

  void limit_memory(std::uint64_t bytes) const {
    gpu::DeviceLimits limits = gpu.info().limits;
    limits.memory_bytes = bytes;
    gpu.device().state().info.limits = limits;
  }

  gpu::Headless gpu{{.validate = true}};
  const Options options{
      .suite{.suite = Suite::full, .sizes{{64, 48}}, .variants{"plain", "tuned", "in-place"}}, .counts{4096}};
  const std::vector<RowSpec> specs = plan_rows(options);
  Sources sources;
  RowRunner row_runner{gpu, options.suite, sources};
  SamplingPolicy policy{.cap_seconds = 0, .hard_cap_seconds = 60, .placements = 3, .placing_cap_seconds = 60};
};

TEST_F(PlacedRow, HasBuffersOfItsOwnInEachPlacementAndStaysRight) {
  for (const std::string name : {"lens/tuned/64x48/rgba16f/hot", "emitter/tuned/64x48/rgba16f/4096/hot"}) {
    LiveRow live = open(name);
    const std::uint64_t alone = live.bytes_in_use(gpu);
    {
      Placements placements(gpu, live, policy);
      EXPECT_EQ(live.bytes_in_use(gpu), 3 * alone);
      placements.record_batches();
      EXPECT_EQ(placements.sample().samples.size(), 3 * samples_per_turn);
    }
    EXPECT_EQ(live.bytes_in_use(gpu), alone);
    row_runner.verify(live);
    EXPECT_EQ(live.row.status, reports::Status::pass) << live.row.message;
  }
}

TEST_F(PlacedRow, ATwinComputesTheSameAfterItsModelIsGone) {
  for (const std::string name : {"emitter/tuned/64x48/rgba16f/4096/hot", "splash/tuned/64x48/rgba16f/hot",
                                 "frame/tuned/64x48/rgba16f/4096/hot",
                                 "frame/in-place/64x48/rgba16f/4096/cold", "wetness/plain/4096/cold"}) {
    LiveRow live = open(name);
    std::unique_ptr<Prepared> twin = live.kernel->twin(live.job, 2);
    ASSERT_TRUE(twin) << name;
    EXPECT_EQ(twin->overwrites_input(), live.spec.in_place()) << name;
    live.close();
    live.kernel = std::move(twin);
    live.timer = std::make_unique<FrameTimer>(gpu, *live.kernel, 2, std::nullopt);
    row_runner.verify(live);
    EXPECT_EQ(live.row.status, reports::Status::pass) << name << ": " << live.row.message;
  }
}

TEST_F(PlacedRow, AReferenceThatWasStartedAheadJudgesOnlyItsOwnJob) {
  LiveRow wet = open("lens/tuned/64x48/rgba16f/hot");
  LiveRow dry = open("lens/tuned/64x48/rgba16f/dry/hot");
  row_runner.look_ahead(wet);
  row_runner.verify(dry);
  EXPECT_EQ(dry.row.status, reports::Status::pass) << dry.row.message;

  row_runner.look_ahead(wet);
  std::swap(wet.timer, dry.timer);
  std::swap(wet.kernel, dry.kernel);
  row_runner.verify(wet);
  EXPECT_EQ(wet.row.status, reports::Status::fail);
}

TEST_F(PlacedRow, StaysWithinItsTimeAndAThirdOfTheMemory) {
  LiveRow live = open("copy/tuned/64x48/rgba16f/hot");
  limit_memory(8 * live.bytes_in_use(gpu));
  EXPECT_EQ(Placements(gpu, live, policy).count(), 2U);
  policy.placing_cap_seconds = 0;
  EXPECT_EQ(Placements(gpu, live, policy).count(), 1U);
}

TEST_F(PlacedRow, IsLeftAloneWithTheHostsClockWhenAnothersTimestampsFail) {
  LiveRow live = open("copy/tuned/64x48/rgba16f/hot");
  Placements placements(gpu, live, policy);
  // One warm-up sample and the first placement's turn come before the one that fails.
  static std::size_t readings_to_fault;
  readings_to_fault = 1 + (1 + samples_per_turn) + 1;
  static PFN_vkGetQueryPoolResults read;
  read = gpu.device().api().vkGetQueryPoolResults;
  const_cast<gpu::Api&>(gpu.device().api()).vkGetQueryPoolResults =
      [](VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count, std::size_t bytes,
         void* ticks, auto... layout) {
        const VkResult result = read(device, pool, first, count, bytes, ticks, layout...);
        if (--readings_to_fault == 0) std::memset(ticks, 0, bytes);
        return result;
      };
  EXPECT_GT(placements.sample().median.value, 0);
  EXPECT_EQ(placements.count(), 1U);
  EXPECT_TRUE(live.timer->clock_fault());
}

TEST_F(PlacedRow, OwesNeitherItsMemoryFigureNorItsRoomToTheRowsBefore) {
  // Not the tuned one, whose lists shrink with the memory.
  const RowSpec& rain = find_row(specs, "rain/plain/64x48/rgba16f/4096/hot");
  const std::uint64_t bytes = RowRunner(gpu, options.suite, sources).measure(rain).memory_bytes;
  // It leaves dozens of images in the pool.
  row_runner.measure(find_row(specs, "copy/tuned/64x48/rgba16f/cold"));
  limit_memory(bytes + 4096);
  const reports::BenchmarkRow row = row_runner.measure(rain);
  EXPECT_EQ(row.status, reports::Status::pass) << row.message;
  EXPECT_EQ(row.memory_bytes, bytes);
}

}  // namespace
}  // namespace rainbench::bench
