#include "support/parallel.h"

#include <gmock/gmock.h>

#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include "support/background.h"

namespace rainbench {
namespace {

TEST(ParallelFor, VisitsEachIndexOnceAlsoInNestedAndRivalLoops) {
  constexpr std::size_t side = 40;
  std::vector<std::atomic<int>> visits(side * side);
  const auto visit_all = [&] {
    parallel_for(side,
                 [&](std::size_t y) { parallel_for(side, [&](std::size_t x) { ++visits[y * side + x]; }); });
  };
  std::thread rival(visit_all);
  visit_all();
  rival.join();
  for (const std::atomic<int>& count : visits) EXPECT_EQ(count, 2);
  parallel_for(0, [](std::size_t) { FAIL(); });
}

TEST(ParallelFor, RethrowsAndThenWorksAgain) {
  EXPECT_THROW(parallel_for(100, [](std::size_t) { throw std::range_error("each"); }), std::range_error);
  std::atomic<std::size_t> sum = 0;
  parallel_for(100, [&](std::size_t index) { sum += index; });
  EXPECT_EQ(sum, 4950U);
}

TEST(Background, RepeatsUntilItIsReplacedAndEndsItsStepFirst) {
  std::atomic<int> begun = 0, ended = 0;
  Background busy([&] {
    ++begun;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return ++ended > 0;
  });
  while (begun < 3) std::this_thread::yield();
  busy = {};
  EXPECT_EQ(begun, ended);
}

TEST(Background, DoesNotSitOutItsPause) {
  int steps = 0;
  {
    const Background idle([&] { return ++steps > 0; }, std::chrono::hours(1));
  }
  EXPECT_EQ(steps, 0);
}

}  // namespace
}  // namespace rainbench
