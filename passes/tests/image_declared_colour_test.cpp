#include <gmock/gmock.h>

#include "passes/tests/image_fixtures.h"

namespace rainbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class DeclaredColour : public ImageFolderTest {
 protected:
  static std::string words(const std::vector<std::size_t>& numbers) {
    std::string bytes;
    for (const std::size_t number : numbers) {
      for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
    }
    return bytes;
  }

  // The decoder reads no checksum.
  static std::string chunk(const std::string& type, const std::string& content) {
    return words({content.size()}) + type + content + words({0});
  }
  static std::string png_with(const std::string& chunks) {
    return sample_bytes("rgb.png").insert(33, chunks);
  }

  static std::string profile_of(const std::string& description) {
    return std::string(128, '\0') + words({1}) + "desc" + words({144, description.size()}) + description;
  }
  static std::string version_2(const std::string& name) {
    return profile_of("desc" + words({0, name.size()}) + name);
  }
  static std::string version_4(const std::string& name) {
    std::string wide;
    for (const char letter : name) wide += {'\0', letter};
    return profile_of("mluc" + words({0, 1, 12}) + "enUS" + words({wide.size(), 28}) + wide);
  }

  // With the profile as one stored block of a zlib stream.
  static std::string iccp(const std::string& profile) {
    const auto length = static_cast<char>(profile.size());
    return chunk("iCCP", std::string("icc\0\0\x78\1\1", 8) +
                             std::string{length, '\0', static_cast<char>(~length), '\xff'} + profile +
                             words({0}));
  }

  std::string warning_for(const std::string& bytes, Transfer transfer = Transfer::srgb) {
    warnings.clear();
    read_colour(saved("frame", bytes), transfer, {}, remarks);
    return warnings;
  }
};

TEST_F(DeclaredColour, APngThatSaysSrgbInAnyWayIsReadInSilence) {
  const std::string linear = chunk("gAMA", words({100000}));
  for (const std::string& chunks :
       {std::string(), chunk("gAMA", words({45455})), chunk("sRGB", {'\0'}) + linear,
        chunk("cHRM", words({31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000})),
        chunk("cICP", {1, 13, 0, 1}) + linear, iccp(version_2("sRGB IEC61966-2.1")),
        iccp(version_4("sRGB"))}) {
    EXPECT_EQ(warning_for(png_with(chunks)), "");
    EXPECT_EQ(warning_for(png_with(chunks), Transfer::linear), "");
  }
}

TEST_F(DeclaredColour, ALinearPngAsksForItsFlag) {
  for (const std::string& chunks : {chunk("gAMA", words({100000})), chunk("cICP", {1, 8, 0, 1}),
                                    iccp(version_4("sRGB-elle-V2-g10.icc"))}) {
    EXPECT_THAT(warning_for(png_with(chunks)), HasSubstr("give --png linear"));
    EXPECT_EQ(warning_for(png_with(chunks), Transfer::linear), "");
  }
}

TEST_F(DeclaredColour, OurPngsSayWhatTheyHoldAndAreReadSo) {
  for (const Transfer transfer : {Transfer::srgb, Transfer::linear}) {
    const std::string png = encode_png(Image({1, 1}, Rgba{0.2F, 0.2F, 0.2F, 1}), transfer);
    EXPECT_THAT(png, HasSubstr(transfer == Transfer::srgb ? "sRGB" : "gAMA" + words({100000})));
    const Image image = read_colour(saved("ours.png", png), std::nullopt, {}, remarks);
    EXPECT_NEAR(image.at(0, 0)[0], 0.2, 0.002);
    EXPECT_EQ(encode_png(image, transfer), png);
    EXPECT_EQ(warning_for(png, transfer), "");
    EXPECT_NE(warning_for(png, transfer == Transfer::srgb ? Transfer::linear : Transfer::srgb), "");
  }
}

TEST_F(DeclaredColour, OtherColourIsNamed) {
  EXPECT_THAT(warning_for(png_with(chunk("gAMA", words({55556})))), HasSubstr("gamma 1.8"));
  EXPECT_THAT(
      warning_for(png_with(chunk("cHRM", words({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000})))),
      HasSubstr("Display P3"));
  EXPECT_THAT(warning_for(png_with(chunk("cICP", {9, 16, 0, 1}))),
              AllOf(HasSubstr("primaries 9"), HasSubstr("PQ")));
  EXPECT_THAT(warning_for(png_with(iccp(version_4("Display P3")))), HasSubstr("'Display P3'"));

  const std::string segment = std::string("ICC_PROFILE\0\1\1", 14) + version_2("Adobe RGB (1998)");
  EXPECT_THAT(
      warning_for(sample_bytes("baseline.jpg").insert(20, words({0xffe20002 + segment.size()}) + segment)),
      HasSubstr("'Adobe RGB (1998)'"));
  EXPECT_THAT(warning_for("#?RADIANCE\nPRIMARIES= .708 .292 .170 .797 .131 .046 .3127 .329\n"
                          "FORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\nabcd"),
              HasSubstr("Rec. 2020"));
  EXPECT_EQ(warning_for(sample_bytes("linear.hdr")), "");
}

TEST_F(DeclaredColour, ADamagedProfileIsStillReported) {
  const std::string profile = version_4("Display P3");
  for (std::size_t kept = 0; kept < profile.size(); kept += 5)
    ASSERT_THAT(warning_for(png_with(iccp(profile.substr(0, kept)))), HasSubstr("ICC profile"));
}

}  // namespace
}  // namespace rainbench
