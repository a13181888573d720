#include "reference/numerics/storage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "reference/numerics/hash.h"
#include "reference/numerics/srgb.h"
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

std::uint32_t texel_of(const Rgba& values, Format format) {
  std::uint32_t texel = 0;
  encode_texels(values, format, std::as_writable_bytes(std::span(&texel, 1)));
  return texel;
}

Rgba values_in(std::uint32_t texel, Format format) {
  Rgba values{};
  decode_texels(std::as_bytes(std::span(&texel, 1)), format, values);
  return values;
}

TEST(PackedTexels, HaveRedInTheirLowestBits) {
  EXPECT_EQ(texel_of({1, 2, 0.5F, 0.3F}, Format::r11g11b10), 15U << 6 | 16U << 17 | 14U << 27);
  EXPECT_EQ(texel_of({1, 0, 0.25F, 0.7F}, Format::rgb10a2), 1023U | 256U << 20 | 2U << 30);
  EXPECT_EQ(texel_of({0.5F, 0.001F, 1, 0.2F}, Format::srgb8), 188U | 3U << 8 | 255U << 16 | 51U << 24);
}

TEST(UnsignedFloats, HaveTheirValuesByDefinitionAndRoundToTheNearest) {
  for (const int digits : {5, 6}) {
    const Channel channel = ufloat_of(5 + digits);
    const auto value_of = [&](int code) {
      const int power = code >> digits;
      return std::ldexp(static_cast<float>(code % (1 << digits) + (power > 0 ? 1 << digits : 0)),
                        std::max(power, 1) - 15 - digits);
    };
    for (int code = 0; code + 1 < 31 << digits; ++code) {
      ASSERT_EQ(digits == 6 ? values_in(code, Format::r11g11b10)[0]
                            : values_in(static_cast<std::uint32_t>(code) << 22, Format::r11g11b10)[2],
                value_of(code));
      const float middle = (value_of(code) + value_of(code + 1)) / 2;
      ASSERT_EQ(quantise(std::nextafter(middle, 0.0F), channel), value_of(code));
      ASSERT_EQ(quantise(middle, channel), value_of(code + code % 2));
      ASSERT_EQ(quantise(std::nextafter(middle, INFINITY), channel), value_of(code + 1));
      ASSERT_EQ(spacing(middle, channel), value_of(code + 1) - value_of(code));
    }
  }
}

TEST(UnsignedFloats, HaveNoSignAndNoAlphaButInfinityAndNaN) {
  const auto stored = [](const Rgba& values) {
    return values_in(texel_of(values, Format::r11g11b10), Format::r11g11b10);
  };
  EXPECT_EQ(stored({-3, -INFINITY, INFINITY, 0}), (Rgba{0, 0, INFINITY, 1}));
  EXPECT_TRUE(std::isnan(stored({0, 0, NAN, 0})[2]));
  Image image({1, 1}, {1e5F, -1, 65504, 0.5F});
  EXPECT_EQ(quantise(image, Format::r11g11b10), 3U);
  EXPECT_EQ(image.at(0, 0), (Rgba{65024, 0, 64512, 1}));
}

TEST(SrgbCodes, AreTheNearestOnTheCurve) {
  for (std::uint32_t code = 0; code < 256; ++code) {
    for (const double off : {-0.49, 0.0, 0.49})
      ASSERT_EQ(texel_of({static_cast<float>(light_from_srgb((code + off) / 255))}, Format::srgb8), code);
  }
  EXPECT_NEAR(values_in(128, Format::srgb8)[0], 0.21586, 1e-5);
  EXPECT_EQ(texel_of({-7, 7, NAN}, Format::srgb8), 255U << 8);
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
