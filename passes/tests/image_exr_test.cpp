#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledRgbaFile.h>
#include <gmock/gmock.h>

#include <cmath>

#include "passes/inputs/depth.h"
#include "passes/tests/image_exr_fixtures.h"

namespace rainbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ExrFiles : public ExrFolderTest {
 protected:
  static constexpr Extent size{6, 4};

  void SetUp() override {
    ExrFolderTest::SetUp();
    for (std::uint32_t y = 0; y < size.height; ++y) {
      for (std::uint32_t x = 0; x < size.width; ++x) {
        const Rgba texel = pattern.at(x, y) = {static_cast<float>(x), static_cast<float>(y), 500, 0.25F};
        halves.at(x, y) = {texel[0], texel[1], texel[2], texel[3]};
      }
    }
  }

  void save_halves(const Imf::Header& header, Imf::RgbaChannels channels = Imf::WRITE_RGBA) {
    Imf::RgbaOutputFile file(path.c_str(), header, channels);
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.texels().data(), header.dataWindow()), 1,
                        halves.width());
    file.writePixels(static_cast<int>(halves.height()));
  }

  [[nodiscard]] Image colour(const std::optional<std::string>& layer = {}) const {
    return read_colour(path, Transfer::srgb, layer, remarks);
  }
  [[nodiscard]] std::string colour_refusal() const {
    return refusal_of([&] { return colour(); });
  }

  Image pattern{size};
  Grid<Imf::Rgba> halves{size};
};

TEST_F(ExrFiles, ReadsHalvesInAnyLosslessCompressionAndLineOrder) {
  for (const auto compression : {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIPS_COMPRESSION,
                                 Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::PXR24_COMPRESSION}) {
    for (const auto order : {Imf::INCREASING_Y, Imf::DECREASING_Y}) {
      save_halves(Imf::Header(size.width, size.height, 1, {0, 0}, 1, order, compression));
      EXPECT_EQ(colour(), pattern) << "compression " << compression;
    }
  }
}

TEST_F(ExrFiles, ReadsManyChunksInEveryCompression) {
  constexpr Extent tall{70, 301};
  halves = Grid<Imf::Rgba>(tall, {0.5F, 0.25F, 1, 1});
  for (int compression = 0; compression <= Imf::DWAB_COMPRESSION; ++compression) {
    for (const auto order : {Imf::INCREASING_Y, Imf::DECREASING_Y}) {
      save_halves(Imf::Header(tall.width, tall.height, 1, {0, 0}, 1, order,
                              static_cast<Imf::Compression>(compression)));
      for (const std::uint32_t y : {0, 150, 300})
        EXPECT_NEAR(colour().at(69, y)[1], 0.25F, 0.01F) << "compression " << compression;
    }
  }
}

TEST_F(ExrFiles, ReadsTiles) {
  {
    Imf::TiledRgbaOutputFile file(path.c_str(), size.width, size.height, 4, 3, Imf::ONE_LEVEL);
    file.setFrameBuffer(halves.texels().data(), 1, size.width);
    file.writeTiles(0, 1, 0, 1);
  }
  EXPECT_EQ(colour(), pattern);
}

TEST_F(ExrFiles, CropsOverscanToTheDisplayWindow) {
  for (const Imath::V2i& corner : {Imath::V2i(100, 30), Imath::V2i(-1, -1)}) {
    save_halves(Imf::Header({corner + Imath::V2i(1, 1), corner + Imath::V2i(4, 2)},
                            {corner, corner + Imath::V2i(5, 3)}));
    ASSERT_EQ(colour().size(), (Extent{4, 2}));
    EXPECT_EQ(colour().at(0, 0), pattern.at(1, 1));
    EXPECT_EQ(colour().at(3, 1), pattern.at(4, 2));
    ASSERT_EQ(read_depth(path).size(), (Extent{4, 2}));
    EXPECT_EQ(read_depth(path).at(3, 1), 4);
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(ExrFiles, PadsASmallDataWindowWithNothing) {
  save_halves(Imf::Header(20, 10, Imath::Box2i({7, 2}, {12, 5})));
  ASSERT_EQ(colour().size(), (Extent{20, 10}));
  EXPECT_EQ(colour().at(12, 5), pattern.at(5, 3));
  EXPECT_EQ(colour().at(6, 2), (Rgba{0, 0, 0, 0}));
  EXPECT_THAT(warnings, HasSubstr("only 6x4 of its display window of 20x10"));
  const Plane depth = read_depth(path, {.encoding = DepthEncoding::inverse});
  EXPECT_EQ(depth.at(11, 5), 0.25F);
  EXPECT_EQ(depth.at(13, 5), INFINITY);

  save_halves(Imf::Header(20, 10, Imath::Box2i({-7, -9}, {-2, -6})));
  EXPECT_THAT(colour_refusal(), HasSubstr("outside its display window"));
}

TEST_F(ExrFiles, ReadsChannelNamesInAnyCaseOrSpeltOut) {
  save_one_pixel({{"r", 1}, {"g", 2}, {"b", 3}, {"a", 0.5F}});
  EXPECT_EQ(colour().at(0, 0), (Rgba{1, 2, 3, 0.5F}));
  save_one_pixel({{"rgba.red", 1}, {"rgba.green", 2}, {"rgba.blue", 3}, {"rgba.alpha", 0.5F}});
  EXPECT_EQ(colour().at(0, 0), (Rgba{1, 2, 3, 0.5F}));
}

TEST_F(ExrFiles, TakesTheNamedLayerOrPartAndNeverPicksAmongEquals) {
  save_one_pixel({{"a.Combined.R", 1}, {"a.Combined.G", 1}, {"b.Combined.R", 2}, {"b.Combined.G", 2}});
  EXPECT_THAT(colour_refusal(), AllOf(HasSubstr("b.Combined.R"), HasSubstr("--input-layer")));
  EXPECT_EQ(colour("b.Combined").at(0, 0)[0], 2);
  EXPECT_THAT(refusal_of([&] { return colour("c"); }), HasSubstr("no layer or part 'c'"));
  EXPECT_THAT(refusal_of([] { read_colour(sample("rgb.png"), Transfer::srgb, "c"); }),
              HasSubstr("no layers"));

  save_parts({{"depth", {{"Z", 9}}},
              {"ao", {{"R", 3}, {"G", 3}}},
              {"last", {{"V.Combined.R", 4}, {"V.Combined.G", 4}}}});
  EXPECT_EQ(colour().at(0, 0)[0], 4);
  EXPECT_THAT(notes, HasSubstr("V.Combined.R"));
  EXPECT_EQ(colour("ao").at(0, 0)[0], 3);
  EXPECT_EQ(colour("last").at(0, 0)[0], 4);
}

TEST_F(ExrFiles, WarnsOfOtherPrimariesByName) {
  Imf::Header header(size.width, size.height);
  Imf::addChromaticities(header, {});
  save_halves(header);
  EXPECT_EQ(colour(), pattern);
  EXPECT_EQ(warnings, "");
  Imf::addChromaticities(header, {{0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}});
  save_halves(header);
  EXPECT_EQ(colour(), pattern);
  EXPECT_THAT(warnings, AllOf(HasSubstr("frame.EXR"), HasSubstr("ACEScg"), HasSubstr("0.713 0.293")));
}

TEST_F(ExrFiles, WarnsOfAColourSpaceThatAStringDeclares) {
  for (const std::string space : {"lin_rec709_scene", "lin_ap1_scene"}) {
    Imf::Header header(size.width, size.height);
    header.insert("colorInteropID", Imf::StringAttribute(space));
    save_halves(header);
    EXPECT_EQ(colour(), pattern);
    EXPECT_EQ(warnings.find(space) != std::string::npos, space == "lin_ap1_scene");
  }
}

TEST_F(ExrFiles, NamesACompressionThatLosesValues) {
  const auto lossy = [&](Imf::Compression compression) {
    save_halves(Imf::Header(size.width, size.height, 1, {0, 0}, 1, Imf::INCREASING_Y, compression));
    return read_rendered(path, Transfer::linear).lossy_compression;
  };
  EXPECT_EQ(lossy(Imf::DWAA_COMPRESSION), "DWAA");
  EXPECT_EQ(lossy(Imf::B44_COMPRESSION), "B44");
  EXPECT_EQ(lossy(Imf::PXR24_COMPRESSION), "");  // it keeps halves whole
  EXPECT_EQ(lossy(Imf::ZIP_COMPRESSION), "");
}

TEST_F(ExrFiles, RefusesALyingHeaderBeforeAllocatingByIt) {
  write_colour(path, Image({64, 64}, {1, 2, 3, 1}), Transfer::linear);
  const std::string honest = read_file(path, 1 << 20) + std::string(1 << 14, '\0');
  const auto lie = [](std::string bytes, const std::string& window, std::string_view last_pixel) {
    return bytes.replace(bytes.find(window) + window.size() + sizeof("box2i") + 13, last_pixel.size(),
                         last_pixel);
  };
  const std::string_view vast("\xff\x3f\0\0\xff\x3f\0\0", 8), wide = vast.substr(0, 4);
  const long before = peak_mebibytes();
  for (const std::string& bytes : {lie(honest, "dataWindow", vast), lie(honest, "displayWindow", vast),
                                   lie(lie(honest, "dataWindow", vast), "displayWindow", vast),
                                   lie(lie(honest, "dataWindow", wide), "displayWindow", wide)}) {
    write_file(path, bytes);
    EXPECT_THAT(colour_refusal(), HasSubstr("frame.EXR"));
    EXPECT_THAT(refusal_of([&] { read_depth(path); }), HasSubstr("frame.EXR"));
  }
  write_file(path, std::string(honest).insert(8, std::string("owner\0string\0\0\0\0\x7f", 17)));
  EXPECT_THAT(colour_refusal(), HasSubstr("header is wrong"));
  for (const auto compression : {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIPS_COMPRESSION}) {
    save_halves(Imf::Header(size.width, size.height, 1, {0, 0}, 1, Imf::INCREASING_Y, compression));
    write_file(path, lie(read_file(path, 1 << 20), "dataWindow", wide));
    EXPECT_THAT(colour_refusal(), HasSubstr("frame.EXR")) << "compression " << compression;
  }
  EXPECT_LT(peak_mebibytes() - before, 200);
}

TEST_F(ExrFiles, FindsColourAmongTheChannels) {
  const auto pixel_of = [&](const ChannelValues& channels) {
    save_one_pixel(channels);
    return colour().at(0, 0);
  };
  EXPECT_EQ(pixel_of({{"R", 0.1F}, {"G", 1e6F}, {"B", -3}}), (Rgba{0.1F, 1e6F, -3, 1}));
  EXPECT_EQ(pixel_of({{"Y", 2}, {"A", 0.5F}}), (Rgba{2, 2, 2, 0.5F}));
  EXPECT_EQ(pixel_of({{"R", 2}}), (Rgba{2, 2, 2, 1}));
  EXPECT_EQ(pixel_of({{"beauty.R", 1}, {"beauty.G", 2}, {"beauty.B", 3}}), (Rgba{1, 2, 3, 1}));
  EXPECT_EQ(pixel_of({{"V.AO.R", 9}, {"V.Combined.R", 1}, {"V.Combined.G", 2}, {"V.Combined.B", 3}}),
            (Rgba{1, 2, 3, 1}));
  save_one_pixel({{"U", 1}, {"V", 2}});
  EXPECT_THAT(colour_refusal(), HasSubstr("has U, V"));
}

TEST_F(ExrFiles, ReadsLuminanceWithChroma) {
  halves = Grid<Imf::Rgba>(size, {0.5F, 0.25F, 1, 1});
  save_halves(Imf::Header(size.width, size.height), Imf::WRITE_YC);
  EXPECT_THAT(colour().at(3, 2), testing::Pointwise(testing::FloatNear(0.03F), Rgba{0.5F, 0.25F, 1, 1}));
}

TEST_F(ExrFiles, DepthMayBeInfiniteButNotNanNorAPng) {
  Plane depth(size, 1.1F);
  depth.at(1, 2) = INFINITY;
  write_depth(path, depth);
  EXPECT_EQ(read_depth(path), depth);
  depth.at(4, 3) = NAN;
  write_depth(path, depth);
  EXPECT_THAT(refusal_of([&] { read_depth(path); }), HasSubstr("(4, 3) is NaN"));
  EXPECT_THAT(refusal_of([] { read_depth(sample("grey16.png")); }), HasSubstr("not an EXR"));
}

TEST_F(ExrFiles, NanAndInfinityAreRefusedInAFrameButReachTheJudge) {
  pattern.at(2, 1)[1] = INFINITY;
  write_colour(path, pattern, Transfer::srgb);
  EXPECT_THAT(colour_refusal(), AllOf(HasSubstr("frame.EXR"), HasSubstr("(2, 1) is infinite in channel G")));
  pattern.at(2, 1)[1] = NAN;
  write_colour(path, pattern, Transfer::srgb);
  EXPECT_THAT(colour_refusal(), HasSubstr("(2, 1) is NaN"));
  EXPECT_TRUE(std::isnan(read_rendered(path, Transfer::srgb).image.at(2, 1)[1]));
}

TEST_F(ExrFiles, RefusesAFileThatIsCutOffOrTooLarge) {
  write_colour(path, pattern, Transfer::srgb);
  std::string bytes = read_file(path, 1 << 20);
  for (std::size_t kept = 4; kept < bytes.size(); kept += 11) {
    write_file(path, bytes.substr(0, kept));
    ASSERT_THAT(colour_refusal(), HasSubstr("frame.EXR")) << "cut at " << kept;
  }
  const std::size_t last_row =
      bytes.find("dataWindow") + sizeof("dataWindow") + sizeof("box2i") + 4 * sizeof(std::int32_t);
  bytes[last_row + 2] = 100;
  write_file(path, bytes);
  EXPECT_THAT(colour_refusal(), HasSubstr("a side must be 1 to 16384"));
}

}  // namespace
}  // namespace rainbench
