#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfTiledRgbaFile.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "passes/inputs/image_files.h"
#include "passes/tests/image_fixtures.h"

namespace rainbench {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ExrFiles : public ImageFolderTest {
 protected:
  static constexpr Extent size{6, 4};

  void SetUp() override {
    std::filesystem::create_directories(folder);
    for (std::uint32_t y = 0; y < size.height; ++y) {
      for (std::uint32_t x = 0; x < size.width; ++x) {
        const Rgba texel = pattern.at(x, y) = {static_cast<float>(x), static_cast<float>(y), 500, 0.25F};
        halves.at(x, y) = {texel[0], texel[1], texel[2], texel[3]};
      }
    }
  }

  void save_halves(const Imf::Header& header, Imf::RgbaChannels channels = Imf::WRITE_RGBA) {
    Imf::RgbaOutputFile file(path.c_str(), header, channels);
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.texels().data(), header.dataWindow()), 1, size.width);
    file.writePixels(size.height);
  }

  void save_one_pixel(const std::map<std::string, float>& channels) const {
    Imf::Header header(1, 1);
    Imf::FrameBuffer buffer;
    for (const auto& [name, value] : channels) {
      header.channels().insert(name, Imf::Channel(Imf::FLOAT));
      buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, header.dataWindow()));
    }
    Imf::OutputFile file(path.c_str(), header);
    file.setFrameBuffer(buffer);
    file.writePixels(1);
  }

  [[nodiscard]] Image colour() const { return read_colour(path, Transfer::srgb); }
  [[nodiscard]] std::string colour_refusal() const {
    return refusal_of([&] { return colour(); });
  }

  const std::filesystem::path path = folder / "frame.EXR";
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

TEST_F(ExrFiles, ReadsTiles) {
  {
    Imf::TiledRgbaOutputFile file(path.c_str(), size.width, size.height, 4, 3, Imf::ONE_LEVEL);
    file.setFrameBuffer(halves.texels().data(), 1, size.width);
    file.writeTiles(0, 1, 0, 1);
  }
  EXPECT_EQ(colour(), pattern);
}

TEST_F(ExrFiles, ReadsAnOffsetDataWindow) {
  for (const Imath::V2i& corner : {Imath::V2i(100, 30), Imath::V2i(-7, -9)}) {
    save_halves(Imf::Header(640, 480, Imath::Box2i(corner, corner + Imath::V2i(5, 3))));
    EXPECT_EQ(colour(), pattern);
    EXPECT_EQ(read_depth(path).at(5, 3), 5);
  }
}

TEST_F(ExrFiles, FindsColourAmongTheChannels) {
  const auto pixel_of = [&](const std::map<std::string, float>& channels) {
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

TEST_F(ExrFiles, DepthIsNeverAlpha) {
  const auto depth_of = [&](const std::map<std::string, float>& channels) {
    save_one_pixel(channels);
    return read_depth(path).at(0, 0);
  };
  EXPECT_EQ(depth_of({{"A", 1}, {"B", 2}, {"G", 3}, {"R", 4}}), 4);
  EXPECT_EQ(depth_of({{"A", 1}, {"R", 4}, {"Z", 5}}), 5);
  EXPECT_EQ(depth_of({{"V.Combined.A", 1}, {"V.Depth.Z", 6}}), 6);
  EXPECT_EQ(depth_of({{"distance", 7}}), 7);
}

TEST_F(ExrFiles, DepthMayBeInfiniteButNotNanNorAPng) {
  Plane depth(size, 0.1F);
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
  EXPECT_TRUE(std::isnan(read_rendered(path, Transfer::srgb).at(2, 1)[1]));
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
  EXPECT_THAT(colour_refusal(), HasSubstr("16384"));
}

}  // namespace
}  // namespace rainbench
