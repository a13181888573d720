#include "passes/inputs/sequence.h"

#include <gtest/gtest.h>

#include "reference/params/settings.h"
#include "support/error.h"

namespace rainbench {
namespace {

std::vector<Moment> play(const Settings& settings, const std::vector<Settings>& entries,
                         std::uint32_t seconds) {
  std::vector<TimelineEntry> timeline;
  timeline.reserve(entries.size());
  for (const Settings& entry : entries) timeline.push_back(make_timeline_entry(entry));
  Sequence sequence(find_pass("frame"), settings, timeline, seconds + 1, 1);
  std::vector<Moment> moments(seconds + 1);
  for (Moment& moment : moments) moment = sequence.next();
  return moments;
}

FrameParams params_at(const Moment& moment) { return with_settings(FrameParams{}, moment.settings); }

TEST(Sequences, TheWetnessModelDrivesTheLens) {
  const auto moments =
      play({}, {{{"time", "5"}, {"pitch", "60"}}, {{"time", "10"}, {"outdoors", "false"}}}, 15);
  EXPECT_EQ(params_at(moments[0]).lens.wetness, 0);
  EXPECT_NEAR(params_at(moments[5]).lens.wetness, 0.2, 1e-6);
  EXPECT_NEAR(params_at(moments[10]).lens.wetness, 0.6, 1e-6);
  EXPECT_NEAR(params_at(moments[14]).lens.wetness, 0.1, 1e-6);
  EXPECT_EQ(params_at(moments[9]).rain.pitch, 60);
  EXPECT_EQ(params_at(moments[9]).rain.count, ParticleParams{}.count);
  EXPECT_EQ(params_at(moments[10]).rain.count, 0);
}

TEST(Sequences, EachHitStartsASplash) {
  const auto moments = play({},
                            {{{"time", "1.5"}, {"hit", "true"}},
                             {{"time", "2.5"}, {"rain", "0.5"}},
                             {{"time", "4"}, {"hit", "true"}}},
                            4);
  EXPECT_GE(params_at(moments[1]).splash.age, SplashParams{}.duration);
  EXPECT_EQ(params_at(moments[3]).splash.age, 1.5);
  EXPECT_EQ(params_at(moments[4]).splash.age, 0);
}

TEST(Sequences, TheCameraGlidesAndTheRegionsFollowIt) {
  const auto moments =
      play({{"rain.camera", "1,2,1"}, {"rain.time", "100"}}, {{{"time", "4"}, {"camera", "1,2,33"}}}, 5);
  EXPECT_EQ(params_at(moments[1]).rain.camera, (Vec3{1, 2, 9}));
  EXPECT_EQ(params_at(moments[5]).rain.camera, (Vec3{1, 2, 33}));
  EXPECT_EQ(params_at(moments[5]).rain.time, 105);
  // A region's centre lies at z = 20, between the frames at 17 and 25.
  for (std::size_t frame = 0; frame < moments.size(); ++frame)
    EXPECT_EQ(moments[frame].shifts.size(), frame == 3 ? 2 : 0);
}

TEST(Sequences, RefuseOtherPassesAndMoreThanAnHour) {
  EXPECT_THROW(Sequence(find_pass("lens"), {}, {}, 2, 1), InputError);
  EXPECT_THROW(Sequence(find_pass("frame"), {}, {}, 3602, 1), InputError);
}

}  // namespace
}  // namespace rainbench
