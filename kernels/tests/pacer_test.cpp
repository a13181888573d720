// The pacer on a device whose time is only counted, so nothing here runs or depends on the machine.
#include "kernels/headless/pacer.h"

#include <gmock/gmock.h>

#include <numeric>
#include <utility>

#include "kernels/headless/headless.h"

namespace rainbench::gpu {
namespace {

class Pace : public testing::Test {
 protected:
  static constexpr double bytes_per_second = 12e9;

  // The seconds of each submission, where an item costs as much as writing `bytes`.
  std::vector<double> submissions(const char* shader, Items items, double bytes) const {
    const Pipeline& pipeline = gpu.device().pipeline(shader);
    const Groups footprint = pipeline.shader().footprint, groups = groups_for(pipeline, items);
    const double group_seconds = bytes * footprint[0] * footprint[1] / bytes_per_second;
    std::vector<double> seconds;
    double pending = 0;
    Recorder recorder(gpu.device(), VK_NULL_HANDLE);
    Pacer pacer(recorder, bytes_per_second, [&] { return seconds.emplace_back(std::exchange(pending, 0)); });
    pacer.pace(pipeline, groups,
               [&](const Pipeline&, Groups, Groups part) { pending += group_seconds * part[0] * part[1]; });
    if (pending > 0) seconds.push_back(pending);
    EXPECT_NEAR(std::reduce(seconds.begin(), seconds.end()), group_seconds * groups[0] * groups[1], 1e-6);
    return seconds;
  }

  Headless gpu{{}};
};

const auto all_short = testing::Each(testing::Lt(longest_submission_seconds));

TEST_F(Pace, StreaksThatAreAllInViewStayShortAtAnyCount) {
  for (std::uint32_t count = 1000; count < 5'000'000; count += count / 2)
    EXPECT_THAT(submissions("emitter_plain", {count}, 8000), all_short) << count;
}

TEST_F(Pace, ALongDispatchMayCostThirtyTimesItsEstimate) {
  EXPECT_THAT(submissions("lens_plain", {1920, 1080}, 30 * 1200), all_short);
}

TEST_F(Pace, ShortWorkStaysWholeAndCheapSlicesGrow) {
  EXPECT_THAT(submissions("lens_plain", {320, 180}, 100), testing::SizeIs(1));
  EXPECT_THAT(submissions("lens_plain", {3840, 2160}, 100), testing::SizeIs(testing::Lt(12)));
}

}  // namespace
}  // namespace rainbench::gpu
