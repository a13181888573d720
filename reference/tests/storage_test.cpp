#include "reference/numerics/storage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "reference/numerics/hash.h"
#include "reference/output.h"

namespace rainbench::reference {
namespace {

TEST(HalfFloats, HaveTheirValuesByDefinitionAndSurviveAFloat) {
  for (int bits = 0; bits < 0x7c00; ++bits) {
    const int power = bits >> 10;
    const int digits = bits & 0x3ff;
    const double value = power == 0 ? std::ldexp(digits, -24) : std::ldexp(1024 + digits, power - 25);
    ASSERT_EQ(from_half(bits), value);
    ASSERT_EQ(from_half(bits | 0x8000), -value);
    ASSERT_EQ(to_half(from_half(bits)), bits);
    ASSERT_EQ(to_half(-from_half(bits)), bits | 0x8000);
  }
}

TEST(HalfFloats, RoundToTheNearestAndTiesToEven) {
  for (int bits = 0; bits < 0x7bff; ++bits) {
    const float middle = (from_half(bits) + from_half(bits + 1)) / 2;
    ASSERT_EQ(to_half(std::nextafter(middle, 0.0F)), bits);
    ASSERT_EQ(to_half(middle), bits + bits % 2);
    ASSERT_EQ(to_half(std::nextafter(middle, INFINITY)), bits + 1);
    ASSERT_EQ(spacing(middle, half_channel), from_half(bits + 1) - from_half(bits));
  }
}

TEST(HalfFloats, OverflowToInfinityUnlessQuantisedAndKeepNaN) {
  EXPECT_EQ(from_half(to_half(65519)), max_half);
  EXPECT_EQ(from_half(to_half(-65520)), -INFINITY);
  EXPECT_TRUE(std::isnan(from_half(to_half(NAN))));
  EXPECT_EQ(quantise(INFINITY, half_channel), max_half);
}

TEST(EightBits, TakeTheNearestCodeWithinTheirRange) {
  for (int code = 0; code < 256; ++code) {
    for (const float off : {-0.49F, 0.0F, 0.49F}) EXPECT_EQ(to_unorm8(from_unorm8(code) + off / 255), code);
  }
  EXPECT_EQ(to_unorm8(7), 255);
  EXPECT_EQ(to_unorm8(-7), 0);
  EXPECT_EQ(to_unorm8(NAN), 0);
}

TEST(Quantising, CountsTheValuesThatItClamps) {
  Image image({3, 2}, {-0.5F, 0.2F, 1e5F, 1});
  EXPECT_EQ(quantise(image, Format::rgba16f), 6U);
  EXPECT_EQ(quantise(image, Format::rgba8), 12U);
  EXPECT_EQ(image.at(2, 1), (Rgba{0, from_unorm8(51), 1, 1}));
}

TEST(Hash, MatchesItsTestVectorAndStaysBelowOne) {
  EXPECT_EQ(hash(1, 2, 3, 4), (Words{0x3622cd16, 0xf11471d8, 0xe1109b3f, 0x02b94c2f}));
  EXPECT_EQ(unit(UINT32_MAX), 1 - 0x1p-24);
  EXPECT_EQ(hi(0x8000ffff), 0.5);
  EXPECT_EQ(lo(0xffff4000), 0.25);
}

TEST(SampledRows, AscendFromTheFirstRowToTheLastAndFollowTheirSeed) {
  for (const std::uint32_t height : {1U, 2U, 47U, 48U, 49U, 2160U, 1U << 26}) {
    const std::vector<std::uint32_t> rows = RowSample{48, 1}.pick(height);
    ASSERT_EQ(rows.size(), std::min(height, 48U));
    EXPECT_EQ(rows.front(), 0U);
    EXPECT_EQ(rows.back(), height - 1);
    EXPECT_EQ(std::ranges::adjacent_find(rows, std::greater_equal()), rows.end());
  }
  EXPECT_NE((RowSample{48, 1}.pick(2160)), (RowSample{48, 2}.pick(2160)));
}

}  // namespace
}  // namespace rainbench::reference
