#include "kernels/streaks/geometry.h"

#include <gtest/gtest.h>

namespace rainbench::kernels {
namespace {

TEST(Estimates, TheLayerIsInSightOnlyOfAViewThatReachesIt) {
  const auto in_sight = [](const ParticleParams& params) { return layer_in_sight(params, {160, 90}); };
  EXPECT_TRUE(in_sight({.pitch = 90}));
  EXPECT_TRUE(in_sight({.regions = 8, .camera{0, 600, 0}}));
  EXPECT_FALSE(in_sight({.camera{0, 40, 0}, .pitch = -90}));
  EXPECT_TRUE(in_sight({.camera{0, 39, 0}, .pitch = -90}));
  EXPECT_FALSE(in_sight({.camera{0, -15, 0}, .pitch = -90}));
  EXPECT_TRUE(in_sight({.camera{0, -15, 0}, .pitch = 30}));
  // A level view's lowest ray falls 10 m within sight.
  EXPECT_TRUE(in_sight({.camera{0, 29, 0}}));
  EXPECT_FALSE(in_sight({.camera{0, 32, 0}}));
  EXPECT_TRUE(in_sight({.camera{0, 32, 0}, .roll = 90}));
  EXPECT_TRUE(in_sight({.camera{0, 32, 0}, .shift{0, -0.5}}));
  EXPECT_FALSE(in_sight({.camera{0, 25, 0}, .shift{0, 0.5}}));
  // Rolled to the right, the view's right side is its lowest.
  EXPECT_TRUE(in_sight({.camera{0, 32, 0}, .roll = 90, .shift{-0.5, 0}}));
  EXPECT_FALSE(in_sight({.camera{0, 32, 0}, .roll = 90, .shift{-0.5, 0}, .mirrored = true}));
}

}  // namespace
}  // namespace rainbench::kernels
