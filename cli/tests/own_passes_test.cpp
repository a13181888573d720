#include "cli/tests/program.h"

#include <fmt/core.h>

namespace rainbench::cli {
namespace {

class OwnPasses : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    copy_example("own");
  }
};

TEST_F(OwnPasses, EveryStartingPointPassesAsItIs) {
  std::string passes;
  for (const std::string pass : {"blur", "lens", "splash", "sheets"}) {
    expect_exit(0, fmt::format("rainbench export {0} --size 8x8 --out {0}", pass));
    for (const char* kind : {"compute", "hlsl", "fragment"})
      passes += fmt::format(" --pass {}/own/{}.json", pass, kind);
  }
  expect_exit(
      0,
      "rainbench conform --validate --filter '^my-.*/(67x45/(rgba16f|srgb8)/default|.*an-hour|.*100-days)'" +
          passes);
  EXPECT_EQ(results().conformance.size(), 33U);
}

TEST_F(OwnPasses, ARowStandsBesideOursWithItsStagesAndPicture) {
  const Outcome outcome =
      expect_exit(0,
                  "rainbench export lens --size 8x8 --out kit && cp plain-lens.json kit && rainbench run "
                  "--pass kit/plain-lens.json --size 64x36 --set lens.wetness=0.5 --filter "
                  "'^plain-lens/own/64x36/rgba16f/(input|cold)'");
  EXPECT_TRUE(holds(outcome.out, "× tuned"));
  EXPECT_TRUE(holds(outcome.out, "(plain-lens: the derived bounds)"));
  EXPECT_TRUE(holds(read("rainbench-out/report.html"), "Your passes"));
  EXPECT_TRUE(exists("rainbench-out/plain-lens.png"));
  const reports::Results run = results();
  ASSERT_EQ(run.benchmarks.size(), 3U);
  EXPECT_EQ(run.benchmarks[1].name, "lens/tuned/64x36/rgba16f/cold");
  EXPECT_EQ(run.benchmarks[2].parameters.at("wetness"), "0.5");
  ASSERT_EQ(run.benchmarks[2].stages.size(), 3U);
  EXPECT_EQ(run.benchmarks[2].stages[2].name, "plain-lens/lens_plain");
}

TEST_F(OwnPasses, OurOwnShadersInAManifestAreRightInEveryFormat) {
  EXPECT_TRUE(holds(
      expect_exit(0,
                  "rainbench export lens --size 8x8 --out kit && cp plain-lens.json kit && rainbench conform "
                  "--validate --pass kit/plain-lens.json --filter '^plain-lens/own/67x45/.*/default'")
          .out,
      "PASS: 5 cases passed"));
}

TEST_F(OwnPasses, APassWithoutAReferenceIsMarkedAndMustWriteEveryPixel) {
  const std::string conform =
      "rainbench conform --validate --pass vignette.json --filter '^vignette/own/5x3/";
  EXPECT_TRUE(holds(expect_exit(0, conform + "'").out, "(vignette: no reference"));
  EXPECT_TRUE(holds(
      expect_exit(2, "rainbench render vignette --pass vignette.json --variant reference --output a.png").err,
      "has no reference"));
  expect_exit(0, "sed -i 's/  colour = /  if (uv.x > 0.8) discard;\\n&/' vignette.frag");
  EXPECT_TRUE(holds(expect_exit(1, conform + "rgba8'").out, "never written"));
  expect_exit(0, "sed -i 's/discard/{ colour = vec4(sqrt(-amount)); return; }/' vignette.frag");
  EXPECT_TRUE(holds(expect_exit(1, conform + "rgba16f'").out, "NaN"));
}

TEST_F(OwnPasses, APassThatNeverRunsOrABarWithoutOneIsNoPass) {
  EXPECT_TRUE(
      holds(expect_exit(1, "rainbench conform --pass vignette.json --filter '^blur/tuned/1x1/rgba8'").out,
            "never ran"));
  EXPECT_TRUE(holds(expect_exit(2, "rainbench conform --precision half").err, "requires --pass"));
  EXPECT_TRUE(
      holds(expect_exit(2, "rainbench conform --min-psnr 40 --pass vignette.json").err, "needs a reference"));
}

TEST_F(OwnPasses, TheGateJudgesOneManifestAgainstAnother) {
  const std::string gate =
      "rainbench gate --size 64x36 --threshold 900% --filter '^my-lens/.*/rgba16f/cold' --pass "
      "kit/own/compute.json --base-pass base/compute.json";
  expect_exit(0, "rainbench export lens --size 8x8 --out kit && cp -r kit/own base && " + gate);
  EXPECT_TRUE(
      holds(expect_exit(1, "sed -i 's/mix(1.08/mix(1.18/' kit/own/lens.comp && " + gate).out, "wrong"));
}

// The stand-in for glslc also removes the config, which nothing can then open again.
TEST_F(OwnPasses, ARequestReadsItsConfigAndCompilesItsSourceOnceForAllItsWorkers) {
  const std::string counted = R"sh(mkdir -p bin; rm -f starts; echo '{"amount": 0.25}' >c.json
      printf '#!/bin/sh\necho started >>starts; rm -f c.json; exec %s "$@"' "$(command -v glslc)" >bin/glslc
      chmod +x bin/glslc; PATH=$PWD/bin:$PATH rainbench )sh";
  for (const char* command : {"gate --threshold 100000% --time-cap 0", "bench"}) {
    expect_exit(0,
                counted + command + " --pass vignette.json --config c.json --size 16x9 --filter ^vignette");
    EXPECT_EQ(read("starts"), "started\n") << command;
  }
  EXPECT_EQ(results().benchmarks.back().parameters.at("amount"), "0.25");
}

TEST_F(OwnPasses, ACrashIsSurvived) {
  const Outcome outcome = expect_exit(
      1,
      with_fault("crash") +
          "rainbench conform --pass half-blur.json --size 13x9 --filter '^half-blur/own/(5x3|13x9)/rgba16f'");
  EXPECT_TRUE(holds(outcome.out, "1 case crashed"));
  EXPECT_EQ(results().conformance.size(), 2U);
}

TEST_F(OwnPasses, LongWorkIsCutOnASlowGpu) {
  expect_exit(
      0,
      with_fault("") +
          "rainbench export sheets --size 8x8 --out kit && DEVICE_IS_GPU=1 rainbench conform --suite quick "
          "--pass kit/own/fragment.json --pass kit/own/hlsl.json --size 700x399 --filter '^my-.*/input'");
}

TEST_F(OwnPasses, CheckSaysWhichBarItUsed) {
  const std::string job = " lens --size 96x64 ";
  const std::string check = "rainbench check" + job + "--actual near.exr ";
  expect_exit(0, "rainbench render" + job + "--variant reference --set opacity=0.88 --output near.exr");
  EXPECT_TRUE(holds(expect_exit(1, check).out, " dB; judged by the derived bounds"));
  EXPECT_TRUE(holds(expect_exit(0, check + "--min-psnr 45").out, "your bar of a PSNR of at least 45 dB"));
  EXPECT_TRUE(holds(expect_exit(1, check + "--min-psnr 90").out, "FAIL: the PSNR is"));
  EXPECT_TRUE(holds(expect_exit(0, check + "--max-error 0.5").out, "your bar of an error of at most 0.5"));
  expect_exit(1, check + "--max-error 0.001 --min-psnr 45");
  const std::string png = "rainbench check" + job + "--actual right.png ";
  const auto figures = [&](const std::string& flags) {
    const std::string out = expect_exit(0, png + flags).out;
    return out.substr(out.find("Largest"), out.find("; judged") - out.find("Largest"));
  };
  expect_exit(0, "rainbench render" + job + "--variant reference --output right.png");
  EXPECT_EQ(figures(""), figures("--min-psnr 20"));
  expect_exit(2, "rainbench check wetness --precision half --actual a.csv");
}

TEST_F(OwnPasses, CheckNamesCoordinatesScaledByTheFrameAndCanIgnoreAlpha) {
  const std::string draw =
      "rainbench render my-lens-fragment --pass kit/own/fragment.json --size 100x57 --output mine.exr && "
      "rainbench check lens --size 100x57 --actual mine.exr";
  expect_exit(0, "rainbench export lens --size 8x8 --out kit && sed -i 's/own.a)/0.0)/' kit/own/lens.frag");
  EXPECT_TRUE(holds(expect_exit(1, draw).out, "--ignore-alpha"));
  expect_exit(0, draw + " --ignore-alpha");
  EXPECT_TRUE(holds(expect_exit(1, "sed -i -E 's#q / [0-9.]+ / [a-z]+_size#q / size#' kit/own/lens.frag && " +
                                       draw + " --ignore-alpha")
                        .out,
                    "hint: coordinates are scaled by the frame's size"));
}

}  // namespace
}  // namespace rainbench::cli
