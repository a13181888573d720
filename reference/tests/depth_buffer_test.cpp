#include "reference/depth_buffer.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

namespace rainbench {
namespace {

reference::Bounded read_back(float metres, const DepthBuffer& buffer) {
  const Plane plane({1, 1}, metres);
  return reference::SceneDepth(&plane, buffer).at(0, 0);
}

TEST(DepthBuffers, HoldWhatAProjectionGivesAndClampToThePlanes) {
  EXPECT_EQ((DepthBuffer{DepthFormat::d32, false, 2, 6}.encode(4)), std::bit_cast<std::uint32_t>(0.75F));
  EXPECT_EQ((DepthBuffer{DepthFormat::d32, true, 0.5, INFINITY}.encode(4)),
            std::bit_cast<std::uint32_t>(0.125F));
  EXPECT_EQ((DepthBuffer{DepthFormat::d24, true, 2, 6}.encode(4)), 0x400000U);
  EXPECT_EQ((DepthBuffer{DepthFormat::d24}.encode(INFINITY)), 0xffffffU);
  EXPECT_EQ((DepthBuffer{DepthFormat::d16, true}.encode(-1)), 0xffffU);
  EXPECT_EQ((DepthBuffer{DepthFormat::d16, true}.encode(2000)), 0U);
}

TEST(DepthBuffers, GiveTheStoredDistanceWithABoundFarBelowTheRampOfAQuarterMetre) {
  for (const DepthBuffer& buffer : all_depth_buffers()) {
    const reference::Bounded read = read_back(20, buffer);
    // One step of 16 bits is 6 cm there.
    EXPECT_NEAR(read.value, 20, buffer.format == DepthFormat::d16 ? 0.031 : 0.0002) << buffer.name();
    EXPECT_LT(read.error, buffer.reversed ? 0.00003 : 0.0032) << buffer.name();
  }
  EXPECT_GT(std::abs(read_back(20, {DepthFormat::d16}).value - 20), 0.001);
  EXPECT_GT(read_back(INFINITY, {DepthFormat::d24, false, 0.1, INFINITY}).low(), 999);
}

}  // namespace
}  // namespace rainbench
