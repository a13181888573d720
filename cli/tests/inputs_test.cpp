#include <cmath>

#include "cli/tests/program.h"
#include "passes/inputs/image_files.h"

namespace rainbench::cli {
namespace {

class InputFlags : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write_colour(path("frame.exr"), Image(size, {0.25F, 0.25F, 0.25F, 1}), Transfer::linear);
  }
  void save_depth(const std::string& name, float value) const { write_depth(path(name), Plane(size, value)); }

  static constexpr Extent size{48, 32};
  const std::string rain = " rain --input frame.exr --set count=20000 --set opacity=8 ";
};

TEST_F(InputFlags, EveryEncodingOfOneDepthDrawsTheSameRain) {
  const auto draw = [&](float value, const std::string& flags) {
    save_depth("z.exr", value);
    const Outcome outcome = expect_exit(
        0, "rainbench render" + rain + "--variant reference --output a.exr --depth z.exr " + flags);
    EXPECT_TRUE(holds(outcome.err, "note: 'z.exr' gives depth from channel Z"));
    EXPECT_TRUE(holds(outcome.err, "4 to 4 m"));
    return read_colour(path("a.exr"), Transfer::linear);
  };
  const Image right = draw(4, "--depth-channel Z");
  EXPECT_NE(right, read_colour(path("frame.exr"), Transfer::linear));
  EXPECT_EQ(draw(400, "--depth-encoding centimetres"), right);
  EXPECT_EQ(draw(0.25F, "--depth-encoding inverse"), right);
  EXPECT_EQ(draw(0.75F, "--depth-encoding hardware --depth-planes 2,6"), right);
  EXPECT_EQ(draw(0.125F, "--depth-encoding reversed-z --depth-planes 0.5,inf"), right);
}

TEST_F(InputFlags, CheckNamesWhatHidesAllTheRain) {
  save_depth("roof.exr", 500);
  save_depth("wall.exr", 0.01F);
  const std::string check = "rainbench check" + rain + "--actual frame.exr --shelter roof.exr ";
  EXPECT_TRUE(holds(expect_exit(0, check).err, "the shelter hides every particle"));
  EXPECT_TRUE(
      holds(expect_exit(0, check + "--depth wall.exr --depth-encoding metres").err, "if the depth hides"));
}

TEST_F(InputFlags, ADepthFormatRoundsTheDepthOnTheDeviceAndInTheKit) {
  // So coarse that 4 m becomes 3.86 m.
  save_depth("z.exr", 4);
  const std::string job = rain + "--depth z.exr --set sight=5 ";
  const std::string coarse = "--depth-format d16-reversed --depth-planes 0.000412,inf ";
  expect_exit(0, "rainbench render" + job + coarse + "--output a.exr");
  expect_exit(0, "rainbench check" + job + coarse + "--actual a.exr");
  expect_exit(1, "rainbench check" + job + "--actual a.exr");
  expect_exit(
      0, "rainbench export" + job + coarse + "--out kit && cd kit && grep '^rainbench check' README.md | sh");
}

TEST_F(InputFlags, ABadValueIsRefusedByItsFlag) {
  save_depth("z.exr", 0.5F);
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--depth z.exr", "give --depth-encoding"},
           {"--depth z.exr --depth-encoding meters", "--depth-encoding: meters not in {metres,"},
           {"--depth z.exr --depth-encoding hardware --depth-planes 9,1", "0 < NEAR < FAR"},
           {"--depth z.exr --depth-encoding hardware --depth-planes 1", "NEAR,FAR"},
           {"--depth-format d24s8", "did you mean 'd24'"},
           {"--depth-format d24 --depth-planes 1e-9,1", "0.000001 or more"},
           {"--depth-planes 1,9", "--depth-planes requires --depth"},
           {"--depth-channel Z", "--depth-channel requires --depth"},
           {"--input-layer beauty", "no layer or part 'beauty'"},
           {"--normals frame.exr --normals-grid 4", "COLSxROWS"},
           {"--normals frame.exr --normals-grid 0x2", "--normals-grid: '0'"},
           {"--normals frame.exr --normals-channels ag", "no alpha"},
           {"--texture frame.exr --texture-channel z", "--texture-channel"}}) {
    EXPECT_TRUE(holds(expect_exit(2, "rainbench export" + rain + flags).err, cause));
  }
}

TEST_F(InputFlags, ASuiteTakesADepthWithoutAFrameAndNamesItOnce) {
  save_depth("z.exr", 4);
  const std::string err =
      expect_exit(0,
                  "rainbench run --suite quick --depth z.exr --set count=500 --filter '^rain/plain/45x259/'")
          .err;
  EXPECT_TRUE(holds(err, "note: 'z.exr' gives depth"));
  EXPECT_EQ(err.find("gives depth"), err.rfind("gives depth"));
  EXPECT_TRUE(holds(expect_exit(2, "rainbench render rain --depth z.exr --output a.exr").err, "48x32"));
}

TEST_F(InputFlags, CheckSaysWhenAnUntouchedFrameWouldPass) {
  save_depth("z.exr", 0.01F);
  const std::string check = "rainbench check" + rain + "--actual frame.exr --depth z.exr";
  expect_exit(2, check);
  EXPECT_TRUE(holds(expect_exit(0, check + " --depth-encoding metres").err, "unchanged, passes too"));
  EXPECT_EQ(
      expect_exit(0, "rainbench render" + rain + "--variant reference --output a.exr && rainbench check" +
                         rain + "--actual a.exr")
          .err,
      "");
}

TEST_F(InputFlags, AKitChecksWhateverItsDepthAndPagesLookLike) {
  write_page(path("page.png"), NormalPage({4, 4}, {200, 60, 0, 255}));
  for (const float metres : {0.75F, INFINITY}) {
    save_depth("z.exr", metres);
    expect_exit(
        0,
        "set -e; rm -rf kit; rainbench export frame --input frame.exr --set rain.count=500 --depth z.exr "
        "--depth-encoding metres --normals page.png --normals-channels rgb --out kit; "
        "cd kit; grep '^rainbench check' README.md >../script; sh -e ../script");
    EXPECT_TRUE(holds(read("script"), "--depth depth.exr"));
  }
}

TEST_F(InputFlags, CheckHintsAtWhatACaptureToolDid) {
  const auto verdict = [&] { return expect_exit(1, "rainbench check lens --size 1x1 --actual a.exr").out; };
  write_colour(path("a.exr"), Image({1, 1}, {0.123F, 0.456F, 0.789F, 0}), Transfer::linear);
  EXPECT_TRUE(holds(verdict(), "hint: alpha is 0 throughout the image"));
  EXPECT_FALSE(holds(verdict(), "lossy"));

  // One pixel is stored as it is under any compression, so only the header need change.
  constexpr char dwaa = 8;
  std::string bytes = read("a.exr");
  bytes[bytes.find("compression") + 2 * sizeof("compression") + 4] = dwaa;
  write("a.exr", bytes);
  EXPECT_TRUE(holds(verdict(), "hint: the EXR is compressed with DWAA, which is lossy"));
}

TEST_F(InputFlags, CheckReadsACsvWithAnyLineEnds) {
  const std::string check = "rainbench check wetness --set seconds=2 --actual saved.csv";
  expect_exit(0, "rainbench render wetness --variant reference --set seconds=2 --output w.csv");
  expect_exit(0, "tr '\\n' '\\r' <w.csv >saved.csv && " + check);
  for (const char* text : {"time,wetness\r\rx,0\r", "time,wetness\r\n\r\nx,0\r\n"}) {
    write("saved.csv", text);
    EXPECT_TRUE(holds(expect_exit(2, check).err, "line 3"));
  }
}

}  // namespace
}  // namespace rainbench::cli
