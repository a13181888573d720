#include "passes/harness/timestamp_check.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace rainbench {
namespace {

// A device whose timestamps run at `rate`, on a machine that adds `mean_wait_us` to a submission of 30 us.
std::optional<std::string> fault_of(double rate, double unit_us, double mean_wait_us, unsigned seed) {
  std::mt19937 random(seed);
  std::exponential_distribution<double> wait(1 / mean_wait_us);
  return fault_in_growth([&](std::uint32_t units) {
    EXPECT_LT(units * unit_us, 100000) << "too long for one submission";
    return Reading{rate * units * unit_us, units * unit_us + 30 + wait(random)};
  });
}

TEST(Timestamps, ThatCannotBeTrueAreRefused) {
  EXPECT_FALSE(fault_in({.device_us = 90, .wall_us = 100}));
  for (const double device_us : {0.0, 101.0, std::nan("")}) EXPECT_TRUE(fault_in({device_us, 100}));
}

TEST(Timestamps, MustGrowWithTheWork) {
  for (const double device_us : {0, 10})
    EXPECT_TRUE(fault_in_growth([&](std::uint32_t units) { return Reading{device_us, 30.0 + units}; }));
}

TEST(Timestamps, MustKeepThePaceOfTheHostsClock) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    for (const double unit_us : {2, 500}) {
      for (const double rate : {1 / 40.0, 0.85, 1.15, 40.0})
        EXPECT_TRUE(fault_of(rate, unit_us, 5, seed)) << rate;
      for (const double rate : {1 / 40.0, 0.5, 40.0})
        EXPECT_TRUE(fault_of(rate, unit_us, 5000, seed)) << rate;
    }
  }
}

TEST(Timestamps, ThatAreRightPassOnABusyMachineOrBehindSlowSubmissions) {
  EXPECT_FALSE(
      fault_in_growth([](std::uint32_t units) { return Reading{2.0 * units, 2.0 * units + 30000}; }));
  for (unsigned seed = 0; seed < 1000; ++seed) {
    for (const double mean_wait_us : {5, 500, 5000})
      EXPECT_EQ(fault_of(1, 2, mean_wait_us, seed), std::nullopt);
  }
}

}  // namespace
}  // namespace rainbench
