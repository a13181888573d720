#include <gmock/gmock.h>

#include <cmath>

#include "bench/timing/clock_watch.h"
#include "bench/timing/heater.h"

namespace rainbench::bench {
namespace {

// As measured on an H100: full load adds 10 degrees within a second, and the clock is a step slower from
// 50 degrees until the chip is back at 47.
class CoolChip : public testing::Test {
 protected:
  static constexpr double cool_us = 1000;

  void load(double share, double duration) {
    seconds += duration;
    degrees += (idle_degrees + 10 * share - degrees) * (1 - std::exp(-duration / 0.25));
    warm = degrees > (warm ? 47 : 50);
  }
  [[nodiscard]] double probe_us() const { return (warm ? warm_us : cool_us) * (dipped ? 1.0033 : 1); }

  // The probe's time at the start and the end of a row's last attempt.
  std::pair<double, double> row(double share = 0.5) {
    std::pair<double, double> times;
    const auto measure = [&] {
      ++attempts;
      times.first = probe_us();
      load(share, 0.15);
      times.second = probe_us();
    };
    EXPECT_TRUE(watch.at_steady_speed([] {}, measure));
    return times;
  }
  [[nodiscard]] std::pair<double, double> all_warm() const { return {warm_us, warm_us}; }

  double seconds = 0;
  double idle_degrees = 45;
  double degrees = 45;
  double warm_us = 1007.5;
  bool warm = false;
  bool dipped = false;
  int bursts = 0;
  int attempts = 0;
  ClockWatch watch{[this] {
                     load(0, 0.002);
                     return probe_us();
                   },
                   [this] {
                     ++bursts;
                     load(1, 0.02);
                   },
                   [this] { return seconds; }};
};

TEST_F(CoolChip, IsWarmForEveryRowWhateverCameBefore) {
  for (const double pause : {0.0, 0.1, 0.3, 5.0}) {
    load(0, pause);
    EXPECT_EQ(row(), all_warm()) << pause;
  }
  EXPECT_EQ(attempts, 4);
}

TEST_F(CoolChip, ThatIsFasterWhenWarmIsBroughtBackToo) {
  warm_us = 992.5;
  row();
  load(0, 5);
  EXPECT_EQ(row(), all_warm());
}

TEST_F(CoolChip, ThatSlowsAsItHeatsThroughIsLeftAloneOnceItHasLostTooMuch) {
  idle_degrees = 52;
  row();
  for (int step = 0; step < 5; ++step) {
    warm_us *= 1.006;
    bursts = 0;
    row();
  }
  EXPECT_EQ(bursts, 0);
}

TEST_F(CoolChip, IsNotHeatedWhileItStaysWarm) {
  row();
  bursts = 0;
  EXPECT_EQ(row(), all_warm());
  dipped = true;
  row();
  EXPECT_EQ(bursts, 0);
}

TEST_F(CoolChip, ThatCoolsUnderALightRowHasItTimedAgain) {
  row();
  while (degrees > 47.5) load(0, 0.01);
  EXPECT_EQ(row(0), all_warm());
  EXPECT_EQ(attempts, 3);
}

TEST_F(CoolChip, ThatCoolsUnderBothAttemptsIsKnownToBeOffItsWarmSpeed) {
  row();
  EXPECT_FALSE(watch.off_warm_speed());
  EXPECT_TRUE(watch.at_steady_speed([] {}, [&] { load(0, 5); }));
  EXPECT_TRUE(watch.off_warm_speed());
}

TEST_F(CoolChip, IsJudgedToThrottleByItsBestSpeedAndNotByItsFirstRows) {
  watch.await_full_speed();
  dipped = true;
  warm_us = 1012;
  row(0);
  bursts = 0;
  load(0, 5);
  row(0);
  EXPECT_EQ(bursts, 0);
}

TEST_F(CoolChip, ThatStartedWarmIsBroughtBack) {
  idle_degrees = 52;
  row();
  idle_degrees = 44;
  load(0, 60);
  EXPECT_EQ(row(), all_warm());
}

TEST_F(CoolChip, IsNotTakenForWarmInADipOfTheProbe) {
  row();
  load(0, 5);
  dipped = true;
  row();
  EXPECT_TRUE(warm);
}

TEST_F(CoolChip, ThatWasFirstSeenInADipIsNotTakenForCoolAfterIt) {
  dipped = true;
  row();
  dipped = false;
  bursts = 0;
  row();
  EXPECT_EQ(bursts, 0);
}

TEST_F(CoolChip, ThatCanNoLongerBeWarmedIsTriedOnce) {
  row();
  idle_degrees = 30;
  load(0, 60);
  const double start = seconds;
  EXPECT_EQ(row().first, cool_us);
  EXPECT_LT(seconds - start, 2);
  bursts = 0;
  row();
  EXPECT_EQ(bursts, 0);
  EXPECT_EQ(attempts, 3);
}

TEST_F(CoolChip, ThatThrottlesUnderLoadIsLeftToRecoverAndNotHeatedAgain) {
  warm_us = 1200;
  EXPECT_EQ(row(0), std::pair(cool_us, cool_us));
  bursts = 0;
  row(0);
  EXPECT_EQ(bursts, 0);
  EXPECT_FALSE(watch.reduced_speed());
}

TEST(Heater, RunsWithoutAMessageFromTheValidationLayer) {
  gpu::Headless gpu({.validate = true});
  Heater(gpu).burst();
  EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
}

}  // namespace
}  // namespace rainbench::bench
