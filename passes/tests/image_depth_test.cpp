#include <gmock/gmock.h>

#include <cmath>

#include "passes/inputs/depth.h"
#include "passes/inputs/shelter.h"
#include "passes/tests/image_exr_fixtures.h"
#include "reference/numerics/storage.h"
#include "reference/shelter.h"

namespace rainbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class DepthFiles : public ExrFolderTest {
 protected:
  [[nodiscard]] float metres(const DepthLayout& layout = {}) const {
    return read_depth(path, layout, remarks).at(0, 0);
  }
  [[nodiscard]] float metres_in(const ChannelValues& channels, const DepthLayout& layout = {}) const {
    save_one_pixel(channels);
    return metres(layout);
  }
  [[nodiscard]] std::string refusal_for(const ChannelValues& channels, const DepthLayout& layout = {}) const {
    return refusal_of([&] { return metres_in(channels, layout); });
  }
};

TEST_F(DepthFiles, TakesWhatSaysDepthBeforeColourOrAlpha) {
  EXPECT_EQ(metres_in({{"R", 2}, {"A", 3}, {"WorldDepth.A", 4}, {"WorldDepth.G", 5}, {"WorldDepth.R", 6}}),
            6);
  EXPECT_THAT(notes, AllOf(HasSubstr("channel WorldDepth.R"), HasSubstr("6 to 6 m")));
  EXPECT_EQ(metres_in({{"R", 2}, {"depth.Z", 6}}), 6);
  EXPECT_EQ(metres_in({{"R", 2}, {"DEPTH", 6}}), 6);
  EXPECT_EQ(metres_in({{"V.Combined.A", 2}, {"V.Depth.Z", 6}}), 6);
  EXPECT_EQ(metres_in({{"distance", 6}}), 6);
  EXPECT_EQ(metres_in({{"A", 1}, {"B", 2}, {"G", 3}, {"R", 6}}), 6);
  EXPECT_EQ(metres_in({{"A", 1}, {"R", 4}, {"Z", 6}}), 6);
  EXPECT_EQ(metres_in({{"R", 4}, {"Z", 6}, {"N.Z", 2}}), 6);
  EXPECT_EQ(warnings, "");
}

TEST_F(DepthFiles, AsAShelterHoldAnyHeightButNan) {
  const auto height_in = [&](const ChannelValues& channels) {
    save_one_pixel(channels);
    return read_shelter(path).at(0, 0);
  };
  EXPECT_EQ(height_in({{"R", 2}, {"Z", -0.5}}), -0.5);
  EXPECT_EQ(height_in({{"Z", INFINITY}}), open_sky);
  EXPECT_EQ(height_in({{"Z", -INFINITY}}), open_sky);
  EXPECT_THAT(refusal_of([&] { return height_in({{"Z", NAN}}); }), HasSubstr("(0, 0) is NaN"));
  EXPECT_THAT(refusal_of([&] { return height_in({{"a", 1}, {"b", 2}}); }), HasSubstr("--shelter-channel"));
}

TEST_F(DepthFiles, LooksInEveryPart) {
  save_parts({{"rgba", {{"R", 2}}}, {"Depth", {{"R", 6}}}});
  EXPECT_EQ(metres(), 6);
  save_parts({{"left", {{"depth.Z", 2}}}, {"right", {{"depth.Z", 6}, {"mist", 7}}}});
  EXPECT_THAT(refusal_of([&] { return metres({.channel = "depth.Z"}); }), HasSubstr("right.depth.Z"));
  EXPECT_EQ(metres({.channel = "right.depth.Z"}), 6);
  EXPECT_EQ(metres({.channel = "mist"}), 7);
}

TEST_F(DepthFiles, ListsTheChannelsWhereNoOneIsDepth) {
  const ChannelValues two{{"a.Depth.Z", 2}, {"b.Depth.Z", 6}};
  EXPECT_THAT(refusal_for(two), AllOf(HasSubstr("--depth-channel"), HasSubstr("a.Depth.Z, b.Depth.Z")));
  EXPECT_EQ(metres_in(two, {.channel = "b.Depth.Z"}), 6);
  EXPECT_THAT(refusal_for(two, {.channel = "Z"}), HasSubstr("named 'Z'"));
  EXPECT_THAT(refusal_for({{"R", 2}, {"mist.Z", 6}}), HasSubstr("R, mist.Z"));
  EXPECT_THAT(refusal_for({{"A", 2}, {"B", 6}}), HasSubstr("A, B"));
}

TEST_F(DepthFiles, DecodesEachEncodingToMetres) {
  const auto decoded = [&](float value, DepthEncoding encoding, std::optional<DepthPlanes> planes = {}) {
    return metres_in({{"Z", value}}, {.encoding = encoding, .planes = planes});
  };
  EXPECT_EQ(decoded(0.5F, DepthEncoding::metres), 0.5F);
  EXPECT_EQ(decoded(250, DepthEncoding::centimetres), 2.5F);
  EXPECT_EQ(decoded(0.125F, DepthEncoding::inverse), 8);
  EXPECT_EQ(decoded(-0.0F, DepthEncoding::inverse), INFINITY);
  // A projection stores far * (z - near) / (z * (far - near)).
  EXPECT_FLOAT_EQ(decoded(0.75F, DepthEncoding::hardware, {{2, 6}}), 4);
  EXPECT_FLOAT_EQ(decoded(0.25F, DepthEncoding::reversed_z, {{2, 6}}), 4);
  EXPECT_EQ(decoded(0.25F, DepthEncoding::reversed_z, {{2, INFINITY}}), 8);
  EXPECT_EQ(decoded(0, DepthEncoding::reversed_z, {{2, INFINITY}}), INFINITY);
  EXPECT_EQ(decoded(1, DepthEncoding::hardware, {{2, INFINITY}}), INFINITY);
}

TEST_F(DepthFiles, RefusesValuesThatWouldHideEverything) {
  EXPECT_THAT(refusal_for({{"Z", 1}}), HasSubstr("--depth-encoding"));
  EXPECT_THAT(refusal_for({{"Z", -5}}), HasSubstr("negative"));
  EXPECT_THAT(refusal_for({{"Z", -5}}, {.encoding = DepthEncoding::metres}), HasSubstr("negative"));
  EXPECT_THAT(refusal_for({{"Z", 5}}, {.encoding = DepthEncoding::hardware, .planes{{1, 9}}}),
              HasSubstr("0 to 1"));
  EXPECT_THAT(refusal_for({{"Z", 1}}, {.encoding = DepthEncoding::hardware}), HasSubstr("--depth-planes"));
  EXPECT_THAT(refusal_for({{"Z", 5}}, {.planes{{1, 9}}}), HasSubstr("--depth-planes"));
}

TEST_F(DepthFiles, NeitherTheSkyNorOneNearPixelMakesItMetres) {
  for (const float odd : {3.0F, 1e10F, INFINITY}) {
    Plane depth({4, 1}, 0.5F);
    depth.at(0, 0) = odd;
    write_depth(path, depth);
    EXPECT_THAT(refusal_of([&] { return read_depth(path, {}, {}); }), HasSubstr("--depth-encoding")) << odd;
    if (odd == 3) continue;
    EXPECT_EQ(read_depth(path, {.encoding = DepthEncoding::hardware, .planes{{1, INFINITY}}}, {}).at(0, 0),
              INFINITY);
  }
}

TEST_F(DepthFiles, RefusesADepthBufferThatWentThroughTooFewBits) {
  using Store = std::function<double(double)>;
  const auto codes = [](double last) { return Store([=](double z) { return std::round(z * last) / last; }); };
  const Store half = [](double z) { return reference::quantise(static_cast<float>(z), half_channel); };
  const Store srgb = [&](double z) { return light_from_srgb(codes(255)(srgb_from_light(z))); };
  const Store bytes_as_half = [&](double z) { return half(codes(255)(z)); };
  // Walls at 1 to 12 m, and the sky.
  const auto outcome = [&](const Store& store, DepthEncoding encoding, double near_metres) {
    Plane depth({13, 1});
    for (std::uint32_t x = 0; x < 13; ++x) {
      const double reversed = x == 0 ? 0 : (1.0 / x - 1e-3) / (1 / near_metres - 1e-3);
      depth.at(x, 0) =
          static_cast<float>(store(encoding == DepthEncoding::hardware ? 1 - reversed : reversed));
    }
    write_depth(path, depth);
    return refusal_of([&] { return metres({.encoding = encoding, .planes{{near_metres, 1000}}}); });
  };
  using enum DepthEncoding;
  for (const Store& store : {codes(255), srgb, bytes_as_half, codes(1023), half})
    EXPECT_THAT(outcome(store, hardware, 0.01), HasSubstr("too coarse"));
  EXPECT_THAT(outcome(codes(255), reversed_z, 0.1), AllOf(HasSubstr("too coarse"), HasSubstr("8 bits")));

  for (const DepthEncoding encoding : {hardware, reversed_z}) {
    for (const Store& store : {Store(std::identity{}), codes(0xffffff), codes(0xffff)})
      EXPECT_EQ(outcome(store, encoding, 0.01), "nothing was refused");
    EXPECT_EQ(outcome(half, encoding, 0.1), "nothing was refused");
    EXPECT_EQ(outcome(codes(255), encoding, 1), "nothing was refused");
  }
  EXPECT_EQ(outcome(half, reversed_z, 0.01), "nothing was refused");
  EXPECT_EQ(metres_in({{"Z", 1}}, {.encoding = hardware, .planes{{0.01, 1000}}}), 1000);
  EXPECT_EQ(warnings, "");
}

TEST_F(DepthFiles, DepthOfFieldIsNoDepth) {
  save_one_pixel({{"DepthOfField.R", 3}, {"Z", 7}});
  EXPECT_EQ(read_depth(path, {}, {}).at(0, 0), 7);
}

TEST_F(DepthFiles, WarnsOfABackgroundAtZeroOrLess) {
  Plane depth({4, 1}, 5);
  depth.at(0, 0) = 0;
  depth.at(1, 0) = -1;
  write_depth(path, depth);
  EXPECT_EQ(read_depth(path, {}, remarks), depth);
  EXPECT_THAT(warnings, HasSubstr("0 or less in 2 of 4 pixels"));
}

}  // namespace
}  // namespace rainbench
