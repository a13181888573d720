#include <fmt/core.h>

#include "cli/tests/program.h"
#include "support/files.h"

namespace rainbench::cli {
namespace {

class ShippedShaders : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    copy_example("own");
  }
};

TEST_F(ShippedShaders, AShaderAloneIsCheckedAndTimedWithItsChainAsAStage) {
  const Outcome outcome = expect_exit(0,
                                      "cp wet-window.glsl rain.glsl && rainbench run --validate --pass "
                                      "rain.glsl --size 64x36 --format rgba8");
  EXPECT_TRUE(
      holds(outcome.err, "is the pass my-rain: a fragment shader with iChannel0 = input trilinear-clamp"));
  std::set<std::string> passes;
  for (const reports::BenchmarkRow& row : results().benchmarks) {
    passes.insert(row.pass);
    if (row.pass == "my-rain") {
      EXPECT_EQ(row.stages.at(0).name, "my-rain/input-mips");
    }
  }
  EXPECT_EQ(passes, (std::set<std::string>{"arithmetic", "atomics", "copy", "dispatch", "my-rain", "read",
                                           "sampling", "write"}));
  for (const reports::CaseResult& each : results().conformance)
    EXPECT_TRUE(each.name.starts_with("my-rain/"));
  EXPECT_TRUE(holds(expect_exit(2, "rainbench render rain --pass rain.glsl --output a.png").err,
                    "is called my-rain"));
}

TEST_F(ShippedShaders, WithoutAFilterOnlyTheRowsThatAPassImplementsJoinIt) {
  const std::string list = "rainbench run --list --pass kit/own/compute.json";
  const std::string names = expect_exit(0, "rainbench export lens --size 8x8 --out kit && " + list).out;
  EXPECT_TRUE(holds(names, "\nlens/plain/320x180/rgba16f/cold"));
  EXPECT_FALSE(holds(names, "\nlens/plain/67x45"));
  EXPECT_FALSE(holds(names, "splash/"));
  EXPECT_TRUE(holds(expect_exit(0, list + " --filter .").out, "splash/"));
}

TEST_F(ShippedShaders, APassStandsBesideOurEffectsThoughItImplementsNone) {
  expect_exit(0,
              "rainbench bench --pass wet-window.glsl --size 64x36 --count 64 --format rgba8 --cache cold "
              "--filter '^(wet-window|(lens|splash|rain)/tuned)/'");
  for (const char* file : {"report.html", "summary.md"}) {
    for (const char* title : {"× lens", "× splash", "× rain"})
      EXPECT_TRUE(holds(read(std::string("rainbench-out/") + file), title));
  }
}

TEST_F(ShippedShaders, FramesDriveTheClock) {
  const std::string render = "rainbench render wet-window --pass wet-window.glsl --size 64x36 ";
  expect_exit(0, render + "--frames 3 --fps 2 --set time=5 --output f.png && " + render +
                     "--set time=6 --output at-6.png");
  EXPECT_EQ(read("f-0002.png"), read("at-6.png"));
  EXPECT_NE(read("f-0002.png"), read("f-0001.png"));
  expect_exit(
      0,
      "rainbench bench --pass wet-window.glsl --size 64x36 --format rgba8 --cache cold --filter ^wet- "
      "--frames 3");
  EXPECT_EQ(results().benchmarks.back().timeline.value_or(reports::Played{}).times.size(), 3U);
  EXPECT_TRUE(holds(expect_exit(2, "rainbench bench --pass vignette.json --frames 3").err, "reads `time`"));
}

TEST_F(ShippedShaders, AFailureWithoutAReferenceHasNoExpectedPicture) {
  write_file(path("root.glsl"),
             "void mainImage(out vec4 c, vec2 p) { c = sqrt(texelFetch(iChannel0, ivec2(p), 0)); }");
  EXPECT_TRUE(
      holds(expect_exit(1, "rainbench conform --validate --pass root.glsl --filter /own/67x45/rgba16f").out,
            "NaN on negative input"));
  EXPECT_TRUE(exists("rainbench-out/failures/root_own_67x45_rgba16f_negative/actual.png"));
  EXPECT_FALSE(exists("rainbench-out/failures/root_own_67x45_rgba16f_negative/expected.png"));
}

TEST_F(ShippedShaders, RenderWritesEveryFrameAndFailsForNan) {
  write("late.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(sqrt(1.5 - iTime)); }");
  const std::string render = "rainbench render late --pass late.glsl --size 8x8 --output f.png ";
  expect_exit(0, render + "--fps 1 --frames 2");
  EXPECT_TRUE(holds(expect_exit(1, render + "--fps 1 --frames 4").err, "(0, 0) of frame 2 is NaN"));
  EXPECT_TRUE(exists("f-0003.png"));
  expect_exit(1, render + "--set time=2");
}

TEST_F(ShippedShaders, ARowFailsForOnePixelThatIsLeftIn8Bits) {
  write_file(path("hole.glsl"),
             "void mainImage(out vec4 c, vec2 p) { if (p != vec2(3.5, 700.5)) c = vec4(1); }");
  EXPECT_TRUE(holds(expect_exit(1,
                                "rainbench bench --validate --pass hole.glsl --size 8x2000 --format rgba8 "
                                "--cache cold --filter ^hole")
                        .out,
                    "1 of 16000 pixels were never written"));
  write_file(path("hole.glsl"),
             "void mainImage(out vec4 c, vec2 p) { if (p != vec2(3.5, 700.5)) c = texelFetch(iChannel0, "
             "ivec2(p), 0); }");
  write_file(path("port.json"),
             R"({"name": "port", "implements": "copy", "steps": [{"shader": "hole.glsl"}]})");
  expect_exit(
      1,
      "rainbench bench --validate --pass port.json --size 8x2000 --format rgba8 --cache cold --filter ^port");
}

TEST_F(ShippedShaders, AFastShaderIsHeldToItsPlainOneInCasesAndRows) {
  const std::string flags = " --validate --pass fast.json --size 64x36 --format rgba16f --filter ";
  const std::string cases = "rainbench conform" + flags + "'/own/(64x36|320x180)'";
  expect_exit(0,
              "cp wet-window.glsl fast.glsl && rainbench manifest wet-window.glsl >plain.json && rainbench "
              "manifest fast.glsl | "
              R"(sed 's/^{/{"reference": "plain.json",/' >fast.json)");
  EXPECT_TRUE(holds(expect_exit(0, cases).out, "50 dB against its reference"));
  EXPECT_TRUE(
      holds(expect_exit(1, "sed -i 's/0.05 . iTime/0.06 * iTime/' fast.glsl && " + cases).out, "/later"));
  expect_exit(1, "rainbench bench" + flags + "^fast --set time=9");
  EXPECT_TRUE(holds(expect_exit(1, "rainbench bench" + flags + "^fast.*cold").out, "at time 7.3"));
  const std::string gate =
      "rainbench gate --threshold 100000% --time-cap 0 --base-pass base/fast.json" + flags + "^fast.*cold";
  expect_exit(0, "mkdir base && cp *.glsl *.json base && sed -i 's/1.0);$/0.9995);/' fast.glsl && " + gate +
                     " --set time=0");
}

TEST_F(ShippedShaders, TheGateSeesAChangeThatShowsOnlyOnceTimeHasPassed) {
  const std::string gate =
      "rainbench gate --validate --threshold 100000% --time-cap 0 --pass wet-window.glsl --base-pass "
      "base/wet-window.glsl --size 64x36 --format rgba16f --filter ^wet.*cold";
  expect_exit(0, "mkdir base && cp *.glsl base && " + gate);
  EXPECT_TRUE(holds(expect_exit(1, "sed -i 's/0.05 . iTime/0.06 * iTime/' wet-window.glsl && " + gate).out,
                    "different"));
}

TEST_F(ShippedShaders, WhatADeviceLacksIsRefusedAndWhatItHasIsEnabled) {
  const std::string start =
      "#version 450\n#extension GL_EXT_scalar_block_layout : enable\n#extension GL_KHR_shader_subgroup_vote "
      ": enable\nout vec4 c;\n";
  const std::map<std::string, std::string> wanted{
      {"layout(std430) uniform B { float gain[2]; }; void main() { c = vec4(gain[1]); }",
       "scalarBlockLayout"},
      {"void main() { c = vec4(subgroupAll(gl_FragCoord.x > 0)); }",
       "subgroup operations in the fragment stage"},
      {"uniform texture2D far; uniform sampler how; void main() { c = vec4(texture(sampler2D(far, how), "
       "vec2(0)).r > 0); }",
       "cannot filter 'depth'"}};
  const std::string render =
      "rainbench manifest a.frag | sed 's/null/[1, 2]/; s/\"input\"/\"depth\"/' >a.json && "
      "rainbench render a --pass a.json --size 8x8 --output a.png --validate";
  for (const auto& [code, lack] : wanted) {
    write_file(path("a.frag"), start + code);
    expect_exit(0, render);
    const Outcome outcome = run(with_fault("") + "export DEVICE=least; " + render);
    EXPECT_NE(outcome.status, 0);
    EXPECT_TRUE(holds(outcome.err, lack));
  }
}

TEST_F(ShippedShaders, AReplacementsFeaturesAreEnabledOrRefused) {
  const std::string conform =
      "rainbench conform --validate --shaders mine --filter ^sheets/plain/67x45/rgba16f/default";
  const std::string halves =
      "1a#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n"
      "s/^void main() {/shared float16_t idle; void main() { idle = 1.0hf;/";
  expect_exit(0, edit_shader("sheets", "sheets_plain", halves) + " && " + conform);
  EXPECT_TRUE(holds(expect_exit(2, with_fault("") + "DEVICE=least " + conform).err, "shaderFloat16"));
  expect_exit(
      0, edit_shader("sheets", "sheets_plain",
                     "s/texelFetch(frame, pixel, 0)/textureLodOffset(frame, vec2(pixel), 0, ivec2(1))/"));
  EXPECT_TRUE(holds(expect_exit(2, conform).err, "with an offset"));
}

}  // namespace
}  // namespace rainbench::cli
