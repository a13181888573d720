#include <cmath>

#include "conformance/inputs.h"
#include "conformance/tests/fixture.h"
#include "passes/harness/verify.h"

// The traps that lie between a file, a kernel and a file.
namespace rainbench::conformance {
namespace {

class ThroughFiles : public OnDevice {
 protected:
  // The codes of the PNG that a pass makes from the given codes, as shares of 255.
  Image codes_after(const Image& codes, const char* name, const char* settings, Format format, Transfer png) {
    write_colour(folder / "in.png", codes, Transfer::linear);
    const Pass& pass = find_pass(name);
    const Job job = Sources({.input = folder / "in.png", .png = png})
                        .job(pass, parse_settings(settings), codes.size(), format);
    write_colour(folder / "out.png", to_image(run_kernel(gpu(), pass, job, "tuned").outputs.front()), png);
    return read_colour(folder / "out.png", Transfer::linear);
  }

  static void expect_same_codes(const Image& actual, const Image& expected) {
    ASSERT_TRUE(actual.size() == expected.size());
    for (std::size_t i = 0; i < actual.texels().size() * 4; ++i) {
      ASSERT_EQ(std::lround(actual.texels()[i / 4][i % 4] * 255),
                std::lround(expected.texels()[i / 4][i % 4] * 255))
          << i;
    }
  }
};

TEST_F(ThroughFiles, FourDistinctCornersKeepTheirPlaces) {
  Image corners({5, 3}, {0, 0, 0, 1});
  corners.at(0, 0) = {1, 0, 0, 1};
  corners.at(4, 0) = {0, 1, 0, 1};
  corners.at(0, 2) = {0, 0, 1, 1};
  corners.at(4, 2) = {1, 1, 1, 1};
  for (const auto& [pass, idle] :
       {std::pair("lens", "wetness=0"), {"splash", "age=9"}, {"rain", "count=0"}}) {
    expect_same_codes(codes_after(corners, pass, idle, Format::rgba16f, Transfer::srgb), corners);
  }
}

TEST_F(ThroughFiles, LinearPngKeepsEveryEightBitCode) {
  const Image ramp = *painted_frame({256, 1}, Format::rgba8, [](std::uint32_t x, std::uint32_t) {
    const float code = static_cast<float>(x) / 255;
    return Rgba{code, 1 - code, code, 1};
  });
  expect_same_codes(codes_after(ramp, "lens", "wetness=0", Format::rgba8, Transfer::linear), ramp);
}

TEST_F(ThroughFiles, ACheckerBlursTo188InAPng) {
  const Image checker = *painted_frame({8, 8}, Format::rgba8, [](std::uint32_t x, std::uint32_t y) {
    const auto white = static_cast<float>((x + y) % 2);
    return Rgba{white, white, white, 1};
  });
  constexpr float grey = 188.0F / 255;
  expect_same_codes(codes_after(checker, "blur", "", Format::rgba16f, Transfer::srgb),
                    Image({2, 2}, {grey, grey, grey, 1}));
}

TEST_F(ThroughFiles, ADropMagnifiesUnderEitherConventionForGreen) {
  for (const Green green : {Green::down, Green::up}) {
    NormalPage page = dome_page(64);
    if (green == Green::up) {
      for (Rgba8& texel : page.texels()) texel[1] = 255 - texel[1];
    }
    write_page(folder / "dome.png", page);
    const Pass& splash = find_pass("splash");
    Job job = Sources({.normals = {folder / "dome.png"}, .green = green})
                  .job(splash, parse_settings("age=0 strength=2 shading=0 vignette=0 burst=0"), {64, 64},
                       Format::rgba16f);
    job.frame = painted_frame({64, 64}, job.format, [](std::uint32_t, std::uint32_t y) {
      return Rgba{static_cast<float>(y), 0, 0, 1};
    });
    const Image seen = to_image(run_kernel(gpu(), splash, job, "tuned").outputs.front());
    EXPECT_GT(20 / (seen.at(32, 42)[0] - seen.at(32, 22)[0]), 1.1);
  }
}

}  // namespace
}  // namespace rainbench::conformance
