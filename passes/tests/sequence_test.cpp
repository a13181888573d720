#include "passes/inputs/sequence.h"

#include <gtest/gtest.h>

#include "reference/image/builtin.h"
#include "reference/params/settings.h"
#include "support/error.h"

namespace rainbench {
namespace {

std::vector<Moment> play(const Settings& settings, const std::vector<Settings>& entries,
                         std::uint32_t seconds, const Plane* shelter = nullptr) {
  std::vector<TimelineEntry> timeline;
  timeline.reserve(entries.size());
  for (const Settings& entry : entries) timeline.push_back(make_timeline_entry(entry));
  Sequence sequence(find_pass("frame"), settings, timeline, seconds + 1, 1, shelter);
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

TEST(Sequences, DropsTravelByTheIntegralOfTheWind) {
  const auto moments =
      play({{"rain.time", "1e6"}, {"rain.velocity", "1,-9,0"}, {"rain.blown", "5,0,0"}},
           {{{"time", "2"}, {"velocity", "5,-9,0"}}, {{"time", "2"}, {"velocity", "-3,-9,0"}}}, 4);
  std::vector<double> travelled;
  for (const Moment& moment : moments) {
    const ParticleParams rain = params_at(moment).rain;
    travelled.push_back(rain.time * rain.velocity[0] + rain.blown[0] - 1e6);
  }
  EXPECT_EQ(travelled, (std::vector<double>{5, 7, 11, 8, 5}));
  EXPECT_EQ(params_at(moments[1]).rain.velocity, (Vec3{3, -9, 0}));
}

TEST(Sequences, AShelterDriesTheGlassesWhileTheRainFallsOn) {
  const Plane street = street_shelter();
  // The awning's edge rises to 4.5 m over the texel around z = -2, and passes the camera's height at 3.925 s.
  std::vector<Settings> walk{{{"time", "8"}, {"camera", "0,1.7,-4"}}};
  const auto moments = play({}, walk, 5, &street);
  EXPECT_NEAR(moments[3].wetness, 3.0 / 25, 1e-6);
  EXPECT_NEAR(moments[5].wetness, 3.925 / 25 - 1.075 / 8, (1.0 / 25 + 1.0 / 8) / 60);
  EXPECT_EQ(params_at(moments[5]).rain.count, ParticleParams{}.count);
  walk.push_back({{"time", "0"}, {"outdoors", "true"}});
  EXPECT_NEAR(play({}, walk, 5, &street)[5].wetness, 5.0 / 25, 1e-6);
}

TEST(Sequences, RefuseOtherPassesAndMoreThanAnHour) {
  EXPECT_THROW(Sequence(find_pass("lens"), {}, {}, 2, 1), InputError);
  EXPECT_THROW(Sequence(find_pass("frame"), {}, {}, 3602, 1), InputError);
}

}  // namespace
}  // namespace rainbench
