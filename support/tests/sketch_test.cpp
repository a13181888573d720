#include "support/sketch.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace rainbench {
namespace {

constexpr std::size_t sketched_pixels = 40'000;

TEST(Sketch, EstimatesThePsnrOfWideAndOfLocalChanges) {
  std::mt19937 random(1);
  std::normal_distribution<float> noise;
  for (const std::size_t changed : {std::size_t{1}, std::size_t{300}, sketched_pixels}) {
    std::vector<float> one(4 * sketched_pixels);
    for (float& value : one) value = noise(random);
    std::vector<float> other = one;
    double squares = 0;
    for (std::size_t pixel = 0; pixel < changed; ++pixel) {
      other[4 * pixel] += 0.25F + 0.01F * noise(random);
      squares += std::pow(other[4 * pixel] - one[4 * pixel], 2);
    }
    EXPECT_NEAR(estimate_psnr(sketch_of(one), sketch_of(other), true),
                -10 * std::log10(squares / (3 * sketched_pixels)), 1.5);
    EXPECT_NE(sketch_of(one).digest, sketch_of(other).digest);
  }
}

TEST(Sketch, SeesAlphaOnlyIfAskedAndNeverPassesNan) {
  const Sketch grey = sketch_of(std::vector{0.5F, 0.5F, 0.5F, 1.0F});
  const Sketch clear = sketch_of(std::vector{0.5F, 0.5F, 0.5F, 0.0F});
  EXPECT_EQ(estimate_psnr(grey, clear, true), 0);
  EXPECT_EQ(estimate_psnr(grey, clear, false), HUGE_VAL);
  EXPECT_EQ(estimate_psnr(grey, sketch_of(std::vector{NAN, 0.5F, 0.5F, 1.0F}), true), -HUGE_VAL);
}

TEST(Sketch, IsWhatStoredFilesHold) {
  const Sketch sketch = sketch_of(std::vector{1.0F, 2.0F, 4.0F, 8.0F});
  EXPECT_EQ(sketch.digest, "92912710fb9a058d");
  EXPECT_EQ(sketch.colour[47], -1);
  EXPECT_EQ(sketch.alpha[12], -8);
}

}  // namespace
}  // namespace rainbench
