#include <gmock/gmock.h>

#include "passes/inputs/textures.h"
#include "passes/tests/image_exr_fixtures.h"

namespace rainbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TextureFiles : public ExrFolderTest {
 protected:
  [[nodiscard]] std::filesystem::path saved_row(const std::vector<Rgba8>& texels) const {
    NormalPage page({static_cast<std::uint32_t>(texels.size()), 1});
    std::ranges::copy(texels, page.texels().begin());
    write_page(folder / "row.png", page);
    return folder / "row.png";
  }
  [[nodiscard]] Rgba8 first_normal(const std::filesystem::path& file,
                                   std::optional<NormalChannels> channels = {}) const {
    return read_flip_book({file}, Green::down, {channels}, remarks).front().at(0, 0);
  }

  static constexpr Rgba8 leaning{204, 51, 195, 255};  // (0.6, -0.6, 0.53)
};

TEST_F(TextureFiles, RebuildsZFromTwoChannelsAndNeverReadsThemAsThree) {
  for (const std::uint8_t unused : {0, 255}) {
    const std::filesystem::path bc5 = saved_row({{204, 51, unused, 255}, {128, 128, unused, 255}});
    EXPECT_EQ(first_normal(bc5, NormalChannels::rg), leaning);
    EXPECT_EQ(first_normal(bc5, NormalChannels::rgb)[2], unused);
    EXPECT_THAT(refusal_of([&] { return first_normal(bc5); }), HasSubstr("--normals-channels rg,"));
    EXPECT_THAT(refusal_of([&] { return first_normal(bc5, NormalChannels::ag); }), HasSubstr("no alpha"));
  }
  for (const Rgba8 texel : {Rgba8{255, 51, 51, 204}, Rgba8{0, 51, 0, 204}, Rgba8{51, 51, 51, 204}}) {
    const std::filesystem::path dxt5nm = saved_row({texel});
    EXPECT_EQ(first_normal(dxt5nm, NormalChannels::ag), leaning);
    EXPECT_THAT(refusal_of([&] { return first_normal(dxt5nm); }), HasSubstr("--normals-channels ag"));
  }
}

TEST_F(TextureFiles, FindsNormalsBesideAPictureAndXInAlphaBesideAnyFill) {
  save_one_pixel({{"R", 0.3F}, {"G", 0.2F}, {"B", 0.9F}, {"N.X", 0.6F}, {"N.Y", -0.6F}, {"N.Z", 0.53F}});
  EXPECT_EQ(first_normal(path)[0], leaning[0]);
  const std::filesystem::path grey_fill = saved_row({{128, 51, 255, 204}, {128, 128, 255, 128}});
  EXPECT_THAT(refusal_of([&] { return first_normal(grey_fill); }), HasSubstr("--normals-channels ag"));
}

TEST_F(TextureFiles, TellsSignedFloatsFromCodes) {
  const auto normal_in = [&](const ChannelValues& channels) {
    save_one_pixel(channels);
    return first_normal(path);
  };
  EXPECT_EQ(normal_in({{"R", 0.8F}, {"G", 0.2F}, {"B", 0.765F}}), leaning);
  EXPECT_EQ(normal_in({{"R", 0.5F}, {"G", 0.5F}, {"B", 1}}), (Rgba8{128, 128, 255, 255}));
  EXPECT_EQ(notes, "");
  EXPECT_EQ(normal_in({{"R", 0.6F}, {"G", -0.6F}, {"B", 0.53F}}), leaning);
  EXPECT_THAT(notes, HasSubstr("signed"));
  EXPECT_EQ(normal_in({{"X", 0.6F}, {"Y", -0.6F}, {"Z", 0.53F}}), leaning);
  EXPECT_EQ(normal_in({{"N.x", 0}, {"N.y", 0}, {"N.z", 1}}), (Rgba8{128, 128, 255, 255}));
}

TEST_F(TextureFiles, CutsAnAtlasRowByRow) {
  NormalPage atlas({6, 4});
  for (std::uint8_t y = 0; y < 4; ++y) {
    for (std::uint8_t x = 0; x < 6; ++x)
      atlas.at(x, y) = {static_cast<std::uint8_t>(100 + 10 * y + x), 128, 250, 255};
  }
  write_page(folder / "atlas.png", atlas);
  const auto book_of = [&](Extent grid) {
    return read_flip_book({folder / "atlas.png"}, Green::down, {.grid = grid});
  };
  std::vector<int> last_reds;
  for (const NormalPage& page : book_of({3, 2})) {
    ASSERT_EQ(page.size(), (Extent{2, 2}));
    last_reds.push_back(page.at(1, 1)[0]);
  }
  EXPECT_THAT(last_reds, ElementsAre(111, 113, 115, 131, 133, 135));
  EXPECT_THAT(refusal_of([&] { book_of({4, 1}); }), HasSubstr("--normals-grid 4x1 does not divide"));
  EXPECT_THAT(refusal_of([&] { book_of({9, 8}); }), HasSubstr("1 to 64 pages, not 72"));
}

TEST_F(TextureFiles, TakesStreaksFromTheChannelThatVaries) {
  const auto first_streak = [&](Rgba8 first, std::optional<TextureChannel> channel = {}) {
    notes.clear();
    return read_streaks(saved_row({first, {255, 255, 255, 255}}), channel, remarks).at(0, 0);
  };
  EXPECT_EQ(first_streak({255, 255, 255, 40}), 40);
  EXPECT_THAT(notes, HasSubstr("channel a"));
  EXPECT_EQ(first_streak({10, 20, 30, 40}), 10);
  EXPECT_THAT(notes, HasSubstr("--texture-channel"));
  EXPECT_EQ(first_streak({10, 20, 30, 40}, TextureChannel::b), 30);
  EXPECT_EQ(first_streak({10, 10, 10, 255}), 10);
  EXPECT_EQ(notes, "");
  save_one_pixel({{"A", 0.2F}});
  EXPECT_EQ(read_streaks(path).at(0, 0), 51);
}

}  // namespace
}  // namespace rainbench
