#include <fmt/core.h>

#include "cli/tests/program.h"
#include "support/files.h"

namespace rainbench::cli {
namespace {

class ParticleSystems : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    copy_example("particles");
  }
  static std::string on_example(const std::string& command, const std::string& flags) {
    return fmt::format("rainbench {} --validate --pass simulated-rain.json --size 96x54 --format rgba16f {}",
                       command, flags);
  }
};

TEST_F(ParticleSystems, TheExampleIsCheckedAndTimedAlongItsCountBesideOurRain) {
  expect_exit(0, on_example("run",
                            "--count 64,256,1024,4096 --variant tuned --filter "
                            "'^simulated-rain/own/96x54|^rain/tuned/96x54.*cold'"));
  std::vector<std::string> rows;
  for (const reports::BenchmarkRow& row : results().benchmarks) {
    if (row.pass != "simulated-rain") continue;
    rows.push_back(fmt::format("{} {}", row.count, row.cache));
    ASSERT_EQ(row.stages.size(), 3U);
    EXPECT_EQ(row.stages[0].name, "simulated-rain/draw-clear");
    EXPECT_GT(row.memory_bytes, 36 * row.count);
  }
  EXPECT_EQ(rows, (std::vector<std::string>{"64 cold", "64 hot", "256 cold", "256 hot", "1024 cold",
                                            "1024 hot", "4096 cold", "4096 hot"}));
  const std::string page = read("rainbench-out/report.html");
  EXPECT_TRUE(holds(page.substr(page.find("Ways to draw rain")), ">simulated-rain</td>"));
}

TEST_F(ParticleSystems, TheGateFindsAWrongPictureAndASlowDown) {
  const std::string gate = on_example("gate",
                                      "--base-pass base/simulated-rain.json --count 16384 --filter "
                                      "'^simulated.*cold' --time-cap 0 --threshold ");
  expect_exit(0, "mkdir base && cp *.* base && " + gate + "100000%");
  EXPECT_TRUE(
      holds(expect_exit(1, "sed -i 's/opacity . strength/opacity/' streak.frag && " + gate + "100000%").out,
            "different"));
  expect_exit(0,
              "cp base/streak.frag . && sed -i 's/^  drops.index. = drop;/  vec4 idle = vec4(1); "
              "for (uint i = 0u; i < count; i += 8u) idle = random4(index, floatBitsToUint(idle.x)); "
              "if (idle.y > 1.0) drop.radius = 0.0;\\n&/' fall.comp");
  EXPECT_TRUE(holds(expect_exit(1, gate + "100%").out, "slower"));
}

TEST_F(ParticleSystems, AnAbsurdCountOrADrawOfNothingIsNoPass) {
  const std::string conform = on_example("conform", "--filter /own/96x54");
  EXPECT_TRUE(holds(expect_exit(1, "sed -i 's/vertices = 4u/vertices = ~0u/' fall.comp && " + conform).out,
                    "indirect arguments"));
  EXPECT_TRUE(holds(expect_exit(1, "sed -i 's/vertices = ~0u/vertices = 0u/' fall.comp && " + conform).out,
                    "never drew anything"));
}

TEST_F(ParticleSystems, ALargeCaseAndAPlainDrawOntoTheFramePass) {
  expect_exit(0, "rainbench conform --validate --pass simulated-rain.json --filter ^simulated.*real-height");
  write_file(
      path("one.vert"),
      "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0, 1); }");
  write_file(path("one.frag"), "#version 450\nout vec4 c; void main() { c = vec4(1); }");
  write_file(path("one.json"),
             R"({"name": "one", "steps": [{"vertex": "one.vert", "shader": "one.frag", "vertices": 3}]})");
  expect_exit(0, "rainbench conform --validate --pass one.json --filter '^one/own/(claim|128x64)'");
}

TEST_F(ParticleSystems, ItFollowsATimelineAndASweep) {
  expect_exit(0, R"(echo '{"timeline": [{"time": 1, "yaw": 90}]}' >turn.json)");
  const std::string render =
      on_example("render simulated-rain", "--frames 2 --fps 1 --set count=4096 --output ");
  expect_exit(0, render + "still.png && " + render + "turned.png --config turn.json");
  EXPECT_NE(read("still-0001.png"), read("turned-0001.png"));
  expect_exit(0, on_example("bench",
                            "--count 256 --cache cold --filter ^simulated --config turn.json --frames 3 "
                            "--fps 2 --sweep opacity=0.1,1"));
  EXPECT_EQ(results().benchmarks.back().name, "simulated-rain/own/96x54/rgba16f/256/timeline/cold/opacity=1");
}

TEST_F(ParticleSystems, EveryStartingPointPassesAsItIsAndFailsWithAFault) {
  for (const std::string pass : {"rain", "snow", "positions"}) {
    const std::string conform = fmt::format(
        "rainbench conform --validate --pass {}/own/*.json --filter "
        "'^my-.*(100-days|count-33|srgb8/bold|8-regions$|changing)'",
        pass);
    expect_exit(0,
                fmt::format("rainbench export {0} --size 8x8 --set count=8 --out {0} && {1}", pass, conform));
    expect_exit(1, fmt::format("sed -i 's/index, 0u, 4u/index + 1u, 0u, 4u/' {}/own/* && {}", pass, conform));
  }
}

TEST_F(ParticleSystems, ALongDrawIsCutOnASlowGpu) {
  expect_exit(0, with_fault("") +
                     "rainbench export rain --size 8x8 --set count=8 --out kit && DEVICE_IS_GPU=1 rainbench "
                     "run --suite quick "
                     "--pass kit/own/quads.json --pass simulated-rain.json --size 96x54 --set count=20000 "
                     "--filter '/own/96x54/rgba16f/.*(input|cold)'");
}

}  // namespace
}  // namespace rainbench::cli
