#include "bench/timing/clock_watch.h"

#include <gmock/gmock.h>

#include "bench/ceilings/ceilings.h"
#include "bench/timing/clock_probe.h"

namespace rainbench::bench {
namespace {

// The times that one frame took on an H100, by how long it had been busy since it was idle.
class SteppedClock : public testing::Test {
 protected:
  static constexpr double full_speed_us = 183;

  double work() {
    const double loaded = seconds - busy_since;
    seconds += 0.0015;
    return heat * (loaded < 0.09 ? 759 : loaded < last_step ? 570 : full_speed_us);
  }

  void idle() { busy_since = seconds += 2.5; }
  Series sample() {
    return collect_samples(
        sampling_policy(false), 1, [&](std::size_t) { return work(); }, [&] { return seconds; });
  }
  double watched_median() {
    double time = 0;
    EXPECT_TRUE(watch.at_steady_speed([&] { ++waits; }, [&] { time = sample().median.value; }));
    return time;
  }

  double seconds = 0;
  double busy_since = 0;
  double last_step = 0.29;
  double heat = 1;
  int waits = 0;
  ClockWatch watch{[this] { return work(); }, [this] { return seconds; }};
};

TEST_F(SteppedClock, FoolsTheSamplerAlone) {
  const Series series = sample();
  EXPECT_EQ(series.median.value, 759);
  EXPECT_FALSE(series.unstable);
}

TEST_F(SteppedClock, IsAwaitedAtTheStartAndAfterEachPause) {
  EXPECT_EQ(watched_median(), full_speed_us);
  idle();
  EXPECT_EQ(watched_median(), full_speed_us);
  EXPECT_LT(seconds - busy_since, 0.4);
  EXPECT_EQ(waits, 2);
  EXPECT_FALSE(watch.reduced_speed());
}

TEST_F(SteppedClock, CostsOneProbeWhileItStaysUp) {
  watch.await_full_speed();
  const double before = seconds;
  EXPECT_FALSE(watch.await_full_speed());
  EXPECT_NEAR(seconds - before, 0.0015, 1e-9);
}

TEST_F(SteppedClock, AStepDuringTheSamplesHasThemTakenAgain) {
  last_step = 0.75;  // after the first load
  EXPECT_EQ(watched_median(), full_speed_us);
  EXPECT_EQ(waits, 2);
}

TEST_F(SteppedClock, ThatFallsUnderEveryMeasurementIsNotSteady) {
  int attempts = 0;
  EXPECT_FALSE(watch.at_steady_speed([] {},
                                     [&] {
                                       ++attempts;
                                       idle();
                                     }));
  EXPECT_EQ(attempts, 2);
}

TEST_F(SteppedClock, ThatStaysDownIsAwaitedOnceAndReportedUntilItRecovers) {
  watch.await_full_speed();
  heat = 1.25;
  EXPECT_TRUE(watch.await_full_speed());
  EXPECT_FALSE(watch.await_full_speed());
  EXPECT_THAT(watch.reduced_speed(), testing::Optional(testing::DoubleEq(0.8)));
  heat = 1;
  watch.await_full_speed();
  EXPECT_FALSE(watch.reduced_speed());
}

TEST_F(SteppedClock, ThatNeverHoldsStillCostsLittleAfterAFewRows) {
  int measurements = 0;
  for (int row = 0; row < 100; ++row) {
    watch.at_steady_speed([] {},
                          [&] {
                            heat = 1 + 0.05 * (++measurements % 4);
                            seconds += 0.1;
                          });
  }
  EXPECT_TRUE(watch.wanders());
  EXPECT_LT(measurements, 105);
  EXPECT_LT(seconds, 16);
}

TEST(ClockProbe, KeepsTheDeviceBusyWithoutDisturbingOtherWork) {
  gpu::Headless gpu({.validate = true});
  ClockProbe probe(gpu);
  const auto kernel = dispatch_ceiling().prepare(gpu, {}, "tuned", 1);
  {
    const Background busy = probe.keep_busy();
    for (int run = 0; run < 10; ++run) {
      kernel->poison();
      gpu.run([&](gpu::Recorder& recorder) { kernel->record(recorder, 0); });
      EXPECT_EQ(kernel->read(0, {}).front().values,
                values_of(dispatch_ceiling().reference({}, {}).front()).values);
    }
  }
  EXPECT_GT(probe.lap_time(), 0);
  EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
}

}  // namespace
}  // namespace rainbench::bench
