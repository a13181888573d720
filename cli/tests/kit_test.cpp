// What becomes of an exported kit's shaders once they are changed.
#include "cli/tests/program.h"

namespace rainbench::cli {
namespace {

using Kit = ProgramTest;

TEST_F(Kit, AShaderThatLacksAConstantIsRefused) {
  const auto expect_refused = [&](const std::string& id, const std::string& file, const std::string& reason) {
    expect_exit(0, edit_shader("lens", "lens_tuned", "s/layout(constant_id = " + id + ")//", file));
    EXPECT_TRUE(
        holds(expect_exit(2, "rainbench conform --shaders mine --filter ^lens/tuned/5x3").err, reason));
  };
  expect_refused("103", "common/target.glsl", "cannot encode srgb8");
  expect_refused("104", "common/inset.glsl", "cannot draw a frame smaller than its images");
}

TEST_F(Kit, AShaderThatCannotWorkInPlaceIsSkippedThereAndMissed) {
  expect_exit(0, edit_shader("lens", "lens_tuned", "s/IN_PLACE(in_place)/const bool in_place = false/"));
  const std::string conform = "rainbench conform --filter '^lens/(tuned|in-place)/67x45/rgba8/default'";
  const std::string shown = expect_exit(0, conform + " --shaders mine --out theirs").out;
  EXPECT_TRUE(holds(shown, "1 case passed"));
  EXPECT_TRUE(holds(shown, "shader lens_tuned does not say that it can work in place"));
  EXPECT_TRUE(holds(expect_exit(1, conform + " --out ours && rainbench compare ours theirs").out, "missing"));
}

TEST_F(Kit, EachPassThatMayCopyJudgesEveryShaderOfTheCopy) {
  for (const char* shader : {"copy_tuned", "copy_large", "copy_rgba8"})
    expect_exit(0, edit_shader("lens", shader, "s/frame/source/", "copy/copy.glsl"));
  for (const std::string cases :
       {"lens/tuned/.*dry-longest-side", "splash/tuned/.*over", "frame/tuned/.*all-idle"})
    expect_exit(0, "rainbench conform --suite quick --shaders mine --filter '^" + cases + "$'");
  EXPECT_TRUE(
      holds(expect_exit(1, "rainbench conform --shaders mine --filter '^splash/tuned/131x97/.*/over$'").out,
            "copy_large"));
}

}  // namespace
}  // namespace rainbench::cli
