#include "passes/inputs/image_files.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cmath>
#include <csignal>

#include "passes/inputs/textures.h"
#include "passes/tests/image_fixtures.h"
#include "reference/image/builtin.h"
#include "reference/numerics/storage.h"

namespace rainbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using Quarters = std::array<Rgba, 4>;  // top left, top right, bottom left, bottom right

constexpr float srgb_188 = 0.502886F, srgb_128 = 0.215861F, code_128 = 128.0F / 255;
constexpr Rgba grey_texel(float value, float alpha = 1) { return {value, value, value, alpha}; }
constexpr Quarters colours_ending(Rgba last) {
  return {{{1, 0, 0, 1}, {0, srgb_188, 0, 1}, {0, 0, 1, 1}, last}};
}
constexpr Quarters colour_quarters = colours_ending(grey_texel(srgb_128));
constexpr Quarters grey_quarters{grey_texel(1), grey_texel(srgb_188), grey_texel(0), grey_texel(srgb_128)};

class ImageFiles : public ImageFolderTest {
 protected:
  static void expect_corners(const Image& image, const Quarters& expected, float tolerance = 1e-6F) {
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const Rgba& actual =
          image.at(corner % 2 == 0 ? 0 : image.width() - 1, corner < 2 ? 0 : image.height() - 1);
      EXPECT_THAT(actual, testing::Pointwise(testing::FloatNear(tolerance), expected[corner]))
          << "corner " << corner;
    }
  }

  static void expect_sample(const std::string& name, const Quarters& expected, float tolerance = 1e-6F) {
    SCOPED_TRACE(name);
    const Image image = read_colour(sample(name), Transfer::srgb);
    ASSERT_EQ(image.size(), (Extent{32, 16}));
    expect_corners(image, expected, tolerance);
  }

  [[nodiscard]] std::string refusal_of_bytes(std::string_view bytes) const {
    return refusal_of([&] { read_colour(saved("odd file", bytes), Transfer::srgb); });
  }
};

TEST_F(ImageFiles, ReadsEveryKindOfPng) {
  for (const char* name : {"rgb.png", "palette.png", "interlaced.png", "rgb16.png"})
    expect_sample(name, colour_quarters);
  for (const char* name : {"alpha.png", "alpha16.png", "colour_key.png"})
    expect_sample(name, colours_ending(grey_texel(srgb_128, 0)));
  expect_sample("palette_alpha.png", colours_ending(grey_texel(0, 0)));
  expect_sample("grey.png", grey_quarters);
  expect_sample("grey1.png", {grey_texel(1), grey_texel(0), grey_texel(0), grey_texel(1)});
  expect_sample("grey_alpha.png",
                {grey_texel(1), grey_texel(srgb_188, code_128), grey_texel(0), grey_texel(srgb_128, 0)});
}

TEST_F(ImageFiles, KeepsAllSixteenBits) {
  const auto code = [](float value) { return grey_texel(value / 65535); };
  expect_corners(read_colour(sample("grey16.png"), Transfer::linear),
                 {code(1), code(0x101), code(0x102), code(0xfffe)});
}

TEST_F(ImageFiles, ReadsJpegTgaAndRadiance) {
  constexpr float two_codes = 0.02F;
  for (const char* name : {"baseline.jpg", "progressive.jpg", "cmyk.jpg"})
    expect_sample(name, colour_quarters, two_codes);
  expect_sample("grey.jpg", grey_quarters, two_codes);
  for (const char* name : {"bottom_up.tga", "packed.tga"}) expect_sample(name, colour_quarters);
  expect_sample("linear.hdr", {{{1, 0, 0, 1}, {0, 0.5F, 0, 1}, {0, 0, 1, 1}, grey_texel(0.5F)}});
}

TEST_F(ImageFiles, TurnsAJpegByItsExifOrientation) {
  using namespace std::string_literals;
  // The stored quarter that each corner shows, for orientations 1 to 8.
  constexpr std::array<std::array<std::size_t, 4>, 8> shown{{{0, 1, 2, 3},
                                                             {1, 0, 3, 2},
                                                             {3, 2, 1, 0},
                                                             {2, 3, 0, 1},
                                                             {0, 2, 1, 3},
                                                             {2, 0, 3, 1},
                                                             {3, 1, 2, 0},
                                                             {1, 3, 0, 2}}};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    for (const std::string& tiff : {"MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + orientation + "\0\0"s,
                                    "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + "\0\0\0"s}) {
      SCOPED_TRACE(+orientation);
      const std::string jpeg =
          sample_bytes("baseline.jpg").insert(20, "\xff\xe1\0\x1e"s + "Exif\0\0"s + tiff);
      const Image image = read_colour(saved("phone.JPG", jpeg), Transfer::srgb);
      EXPECT_EQ(image.width(), orientation < 5 ? 32 : 16);
      const auto [a, b, c, d] = shown[orientation - 1];
      expect_corners(image, {colour_quarters[a], colour_quarters[b], colour_quarters[c], colour_quarters[d]},
                     0.02F);
    }
  }
}

TEST_F(ImageFiles, NamesAFileThatIsMissingEmptyOrNoImage) {
  EXPECT_THAT(refusal_of([&] { read_colour(folder / "gone.png", Transfer::srgb); }),
              AllOf(HasSubstr("gone.png"), HasSubstr("No such file")));
  EXPECT_THAT(refusal_of_bytes(""), AllOf(HasSubstr("odd file"), HasSubstr("empty")));
  EXPECT_THAT(refusal_of_bytes("version 1 of a pointer to an image\n"), HasSubstr("not a sound PNG"));
}

TEST_F(ImageFiles, RefusesAFileCutOffAnywhere) {
  for (const char* name :
       {"rgb.png", "baseline.jpg", "progressive.jpg", "bottom_up.tga", "packed.tga", "linear.hdr"}) {
    const std::string whole = sample_bytes(name);
    for (std::size_t kept = 1; kept < whole.size(); kept += 7) {
      ASSERT_THAT(refusal_of_bytes(whole.substr(0, kept)), HasSubstr("odd file"))
          << name << " cut at " << kept;
    }
  }
}

TEST_F(ImageFiles, RefusesASizeOverTheLimitFromTheHeaderAlone) {
  using namespace std::string_literals;
  EXPECT_THAT(refusal_of_bytes(sample_bytes("rgb.png").replace(16, 4, "\0\0\x40\x01"s)),
              HasSubstr("16385x16"));
  EXPECT_THAT(refusal_of_bytes(sample_bytes("rgb.png").replace(16, 8, "\0\1\0\0\0\1\0\0"s)),
              HasSubstr("16384"));
  EXPECT_THAT(refusal_of_bytes(sample_bytes("packed.tga").replace(12, 4, "\xff\xff\xff\xff")),
              HasSubstr("65535x65535"));
  EXPECT_THAT(refusal_of_bytes("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 16384\n"),
              HasSubstr("2 GiB"));
  std::filesystem::resize_file(saved("vast.png", ""), (1U << 30) + 1);
  EXPECT_THAT(refusal_of([&] { read_colour(folder / "vast.png", Transfer::srgb); }), HasSubstr("1024 MiB"));
}

TEST_F(ImageFiles, RefusesALyingHeaderBeforeAllocatingByIt) {
  using namespace std::string_literals;
  const std::string vast = "\0\x40\0\x40"s, jpeg = sample_bytes("baseline.jpg"),
                    hdr = sample_bytes("linear.hdr");
  const long before = peak_mebibytes();
  for (const std::string& bytes :
       {sample_bytes("packed.tga").replace(12, 4, vast), sample_bytes("bottom_up.tga").replace(12, 4, vast),
        std::string(jpeg).replace(jpeg.find("\xff\xc0") + 5, 4, "\x40\0\x40\0"s),
        std::string(hdr).replace(hdr.find("-Y 16 +X 32"), 11, "-Y 9000 +X 9000")}) {
    EXPECT_THAT(refusal_of_bytes(bytes), HasSubstr("its header is wrong"));
  }
  EXPECT_THAT(refusal_of_bytes(sample_bytes("alpha.png").replace(16, 8, "\0\0\x40\0\0\0\x40\0"s)),
              HasSubstr("odd file"));
  EXPECT_LT(peak_mebibytes() - before, 200);
}

TEST_F(ImageFiles, ReadsATgaFromTheRight) {
  for (const char* name : {"bottom_up.tga", "packed.tga"}) {
    std::string bytes = sample_bytes(name);
    bytes[17] |= 0x10;
    expect_corners(read_colour(saved(name, bytes), Transfer::srgb),
                   {colour_quarters[1], colour_quarters[0], colour_quarters[3], colour_quarters[2]});
  }
}

TEST_F(ImageFiles, NamesTheFormsOfTgaAndRadianceThatItCannotRead) {
  using namespace std::string_literals;
  std::string one_red_pixel = "\0\1\1\0\0\1\0\x18\0\0\0\0\1\0\1\0\x08\0\0\0\xff\0"s;
  EXPECT_EQ(read_colour(saved("red.tga", one_red_pixel), Transfer::srgb).at(0, 0), (Rgba{1, 0, 0, 1}));
  one_red_pixel[3] = one_red_pixel.back() = 5;
  EXPECT_THAT(refusal_of_bytes(one_red_pixel), HasSubstr("palette starts at entry 5"));
  EXPECT_THAT(refusal_of_bytes("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd"), HasSubstr("XYZE"));
  for (const std::string axes : {"+Y 1 +X 1", "-Y 1 -X 1", "+X 1 -Y 1"}) {
    EXPECT_THAT(refusal_of_bytes("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + axes + "\nabcd"),
                HasSubstr("orientation is '" + axes));
  }
}

TEST_F(ImageFiles, CornersSurviveWriting) {
  const Image image = read_colour(sample("alpha.png"), Transfer::srgb);
  for (const char* name : {"a.png", "b.PNG", "c.exr", "d.EXR"}) {
    write_colour(folder / name, image, Transfer::srgb);
    EXPECT_EQ(read_colour(folder / name, Transfer::srgb), image) << name;
  }
}

TEST_F(ImageFiles, OnlyALinearPngKeepsEveryLinearCode) {
  Image codes({256, 1});
  for (std::uint32_t x = 0; x < 256; ++x) codes.at(x, 0) = grey_texel(reference::from_unorm8(x));
  const auto changed_by = [&](Transfer transfer) {
    const Image back = read_colour(saved("codes.png", encode_png(codes, transfer)), transfer);
    int changed = 0;
    for (std::uint32_t x = 0; x < 256; ++x) changed += reference::to_unorm8(back.at(x, 0)[0]) != x ? 1 : 0;
    return changed;
  };
  EXPECT_EQ(changed_by(Transfer::linear), 0);
  EXPECT_EQ(changed_by(Transfer::srgb), 73);
}

TEST_F(ImageFiles, EncodesHalfLightAs188AndClampsTheRest) {
  const std::string png = encode_png(Image({1, 1}, {0.5F, 900, NAN, 0.5F}), Transfer::srgb);
  EXPECT_EQ(read_flip_book({saved("codes.png", png)}, Green::down, {NormalChannels::rgb}).front().at(0, 0),
            (Rgba8{188, 255, 0, 128}));
}

TEST_F(ImageFiles, RefusesToWriteAnotherKindOfFile) {
  EXPECT_THAT(refusal_of([] { check_image_extension("out.jpg"); }),
              AllOf(HasSubstr("out.jpg"), HasSubstr(".png or .exr")));
}

TEST_F(ImageFiles, AShortWriteIsAnErrorAndKeepsTheEarlierFile) {
  const Image image = night_street({64, 36}).colour;
  for (const char* name : {"frame.png", "frame.exr"}) {
    const std::filesystem::path path = saved(name, "earlier");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full{100, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    const std::string refusal = refusal_of([&] { write_colour(path, image, Transfer::srgb); });
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(refusal, AllOf(HasSubstr("cannot write"), HasSubstr(name)));
    EXPECT_EQ(read_file(path, 100), "earlier");
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 2);
}

TEST_F(ImageFiles, NormalsAndStreaksAreDataAndNeverDecoded) {
  const FlipBook book = read_flip_book({sample("packed.tga"), sample("rgb16.png")}, Green::down);
  EXPECT_EQ(book[0].at(31, 0), (Rgba8{0, 188, 0, 255}));
  EXPECT_EQ(book[0], book[1]);
  EXPECT_EQ(read_flip_book({sample("packed.tga")}, Green::up)[0].at(31, 0), (Rgba8{0, 255 - 188, 0, 255}));
  write_page(folder / "page.png", book[0]);
  EXPECT_EQ(read_flip_book({folder / "page.png"}, Green::down)[0], book[0]);

  const StreakTexture streaks = read_streaks(sample("grey.png"));
  EXPECT_EQ(streaks.at(31, 0), 188);
  write_streaks(folder / "streaks.png", streaks);
  EXPECT_EQ(read_streaks(folder / "streaks.png"), streaks);
}

TEST_F(ImageFiles, RefusesHeightMapsAndUnequalOrTooManyPages) {
  const auto refusal = [](const std::vector<std::filesystem::path>& pages) {
    return refusal_of([&] { read_flip_book(pages, Green::down); });
  };
  write_page(folder / "small.png", NormalPage({4, 4}, {128, 128, 255, 255}));
  write_page(folder / "grey as rgb.png", NormalPage({4, 4}, {90, 90, 90, 255}));
  EXPECT_THAT(refusal({sample("grey.jpg")}), AllOf(HasSubstr("grey.jpg"), HasSubstr("height map")));
  EXPECT_THAT(refusal({folder / "grey as rgb.png"}), HasSubstr("height map"));
  EXPECT_THAT(refusal({sample("rgb.png"), folder / "small.png"}),
              AllOf(HasSubstr("small.png"), HasSubstr("4x4"), HasSubstr("32x16")));
  EXPECT_THAT(refusal(std::vector(65, sample("rgb.png"))), HasSubstr("1 to 64 pages"));
}

}  // namespace
}  // namespace rainbench
