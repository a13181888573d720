// Ways in which a run could pass without judging, or time other work than it was asked to.
#include <nlohmann/json.hpp>

#include "cli/tests/program.h"

namespace rainbench::cli {
namespace {

class Verdicts : public ProgramTest {
 protected:
  [[nodiscard]] nlohmann::json results(const std::string& folder = "out") const {
    return nlohmann::json::parse(read(folder + "/results.json"));
  }
  [[nodiscard]] nlohmann::json last_row() const { return results()["benchmarks"].back(); }

  void replace_plain_lens(const std::string& script) const {
    expect_exit(0, edit_shader("lens", "lens_plain", script));
  }

  static std::string sharing(int words) {
    return "s/void main() {/shared uint pad[" + std::to_string(words) +
           "]; void main() { pad[gl_LocalInvocationIndex] = 0u;/";
  }

  const std::string conform = "rainbench conform --suite quick --out out ";
  const std::string bench = "rainbench bench --suite quick --size 32x16 --format rgba16f --out out ";
};

TEST_F(Verdicts, AReplacementThatExceedsTheDeviceIsRefused) {
  for (const auto& [script, cause] :
       {std::pair<std::string, std::string>(
            "s/layout(local_size.*/layout(local_size_x = 64, local_size_y = 64) in;/", "4096 invocations"),
        {sharing(1 << 18), "1048576 bytes of shared memory"}}) {
    replace_plain_lens(script);
    for (const std::string& command : {conform + "--filter '^lens/.*/5x3'", bench + "--filter ^lens/",
                                       std::string("rainbench gate --size 32x16 --filter ^lens/")}) {
      EXPECT_TRUE(holds(expect_exit(2, command + " --shaders mine").err, cause)) << command;
    }
  }
}

TEST_F(Verdicts, LeastLimitsReadEveryLimitEvenAfterTheShaderHasRun) {
  const std::string ballot =
      "s/^#version 450/&\\n#extension GL_KHR_shader_subgroup_ballot : require/; "
      "s/void main() {/& if (subgroupBallot(true).x == 0u) return;/";
  for (const auto& [script, cause] :
       {std::pair<std::string, std::string>(sharing(5000), "20000 bytes of shared memory"),
        {ballot, "ballot subgroup operations"},
        {"s/layout(local_size.*/layout(local_size_x = 16, local_size_y = 16) in;/", "256 invocations"}}) {
    replace_plain_lens(script);
    expect_exit(0, conform + "--shaders mine --filter '^lens/plain/(5x3/rgba8|.*least-limits)'");
    const nlohmann::json cases = results()["conformance"];
    EXPECT_EQ(cases.at(0)["status"], "Pass");
    EXPECT_EQ(cases.at(1)["status"], "Skip");
    EXPECT_TRUE(holds(cases.at(1)["message"], cause));
  }
}

TEST_F(Verdicts, AReplacementThatNothingRunsIsNoPass) {
  expect_exit(0, edit_shader("lens", "lens_tuned", sharing(128)) + " && mv mine drawn");
  expect_exit(1, "rainbench run --suite quick --shaders drawn --filter ^lens/plain/5x3");
  replace_plain_lens(sharing(128));
  EXPECT_TRUE(holds(expect_exit(1, conform + "--shaders mine --filter ^lens/tuned/5x3").out, "lens_plain"));
  EXPECT_TRUE(holds(
      expect_exit(
          1, "rainbench gate --shaders mine --size 16x16 --threshold 100000% --filter '^lens/tuned.*f/cold'")
          .out,
      "lens_plain"));
  EXPECT_TRUE(holds(expect_exit(0, "rainbench render lens --size 8x8 --shaders mine --output a.png").err,
                    "lens_plain"));
  expect_exit(0, "for i in 1 2; do " + conform +
                     "--shaders mine --filter '^lens/.*/5x3/rgba8' --shard $i/2 && mv out $i || exit; done; "
                     "rainbench report 1 2");
}

TEST_F(Verdicts, OneKernelDrawsFramesWhoseParametersChange) {
  expect_exit(0, conform + "--filter /changing$");
  EXPECT_EQ(results()["conformance"].size(), 16);
  // This one draws every strip at the top: only a frame that is heavier than the first can show that.
  expect_exit(0, edit_shader("rain", "streaks_draw_particles", "s/ivec2(0, first_bin_row())/ivec2(0)/",
                             "streaks/draw_lists.glsl"));
  expect_exit(1, conform + "--shaders mine --fail-fast --filter '^rain/tuned/.*/changing$'");
  expect_exit(0, conform + "--shaders mine --filter '^rain/tuned/.*/(dense-tile|bold|repeats-exactly)$'");
}

TEST_F(Verdicts, SetOverridesAMoreParticularNameInTheConfig) {
  write("c.json", R"({"rain": {"count": 131072}})");
  EXPECT_EQ(expect_exit(0, bench + "--config c.json --set count=1000 --list --cache cold --filter "
                                   "'^(rain|frame)/tuned(?!.*usual)'")
                .out,
            "rain/tuned/32x16/rgba16f/1000/cold\nframe/tuned/32x16/rgba16f/1000/cold\n");
  expect_exit(0, "rainbench export rain --size 8x8 --config c.json --set count=1000 --out kit");
  EXPECT_EQ(nlohmann::json::parse(read("kit/config.json"))["count"], 1000);
}

TEST_F(Verdicts, OnlyASelectedPassRefusesAValue) {
  expect_exit(0, bench + "--set opacity=4 --filter '^rain/tuned.*hot'");
  EXPECT_EQ(last_row()["parameters"]["opacity"], "4");
  for (const std::string& command : {bench, conform, std::string("rainbench gate ")})
    EXPECT_TRUE(holds(expect_exit(2, command + "--set opacity=4 --filter '^(rain|lens)/'").err,
                      "lens: parameter opacity=4"));
}

TEST_F(Verdicts, WhatHasNoEffectIsWarnedOf) {
  write("known.csv", "lens/tuned/5x3/rgba8/defualt,Fail\nlens/tuned/3840x2160/rgba16f/cold,Fail\n");
  write("skips.txt", "^lense/\n");
  const std::string warnings =
      expect_exit(
          0, conform +
                 "--filter ^probe/hash --filter ^blurr --set edge=0.01 --expect known.csv --skips skips.txt")
          .err;
  for (const char* part : {"'lens/tuned/5x3/rgba8/default'", "^lense/", "^blurr", "reads edge"})
    EXPECT_TRUE(holds(warnings, part));
  EXPECT_FALSE(holds(warnings, "3840x2160"));
}

TEST_F(Verdicts, ATimelineIsPartOfTheWork) {
  write("c.json", R"({"timeline": [{"time": 1, "umbrella": true}]})");
  const std::string job = bench + "--filter '^(wetness/tuned/1/|copy.*hot)'";
  expect_exit(0, job + " && mv out still && " + job + " --config c.json");
  EXPECT_TRUE(holds(expect_exit(2, "rainbench compare still out").err, "differs in 1 row"));
}

TEST_F(Verdicts, WetnessCountsTheValuesThatItWrites) {
  expect_exit(0, bench + "--filter ^wetness/tuned/1024/");
  EXPECT_EQ(last_row()["items"], 5 * 1024);  // 2400 steps, and a value every 600
  EXPECT_EQ(last_row()["item_name"], "values");
}

TEST_F(Verdicts, AFinishedSplashIsTheCopyOfItsFrame) {
  expect_exit(0,
              "rainbench bench --suite quick --size 32x16 --format rgba8 --set age=3 --filter "
              "'^splash/tuned.*hot' --out out");
  EXPECT_EQ(last_row()["stages"][0]["name"], results()["benchmarks"][0]["stages"][0]["name"]);
}

TEST_F(Verdicts, CopiesThatTheBlurNeverWroteShowAsPoison) {
  expect_exit(0,
              edit_shader("lens", "blur_tuned", "s/void main() {/& if (gl_NumWorkGroups.x > 0u) return;/"));
  expect_exit(1, conform + "--shaders mine --fail-fast --filter ^lens/tuned/150x1400/rgba16f/large-cells");
  EXPECT_TRUE(holds(results()["conformance"][0]["message"], "NaN"));
}

TEST_F(Verdicts, ReportMergesOnlyTheShardsOfOneSelection) {
  const auto shard = [&](const std::string& name, const std::string& command) {
    expect_exit(0, "for i in 1 2; do " + command + " --shard $i/2 && mv out " + name + "$i || exit; done");
  };
  shard("lens", conform + "--filter ^lens/plain/5x3");
  shard("blur", conform + "--filter ^blur/plain/5x3");
  shard("rows", bench + "--filter '^blur.*hot'");
  EXPECT_TRUE(holds(expect_exit(2, "rainbench report lens1 blur2").err, "select different"));
  EXPECT_TRUE(
      holds(expect_exit(0, "rainbench report lens1 rows2 rows1 lens2").out, "PASS: 2 cases passed, 3 rows"));
  EXPECT_TRUE(holds(expect_exit(2, "rainbench report lens1 rows1 lens2").err, "is missing"));
}

TEST_F(Verdicts, OnlyTheSameWorkAnswersAnEarlierFailure) {
  const std::string job = conform + "--size 13x9 --filter '^lens/plain/.*input' ";
  for (const char* fault : {"crash", "exhaust"}) {
    expect_exit(1, with_fault(fault) + job + "--seed 1");
    expect_exit(0, "rm -rf failed; mv out failed");
    const std::string mended = with_fault("none FAULT_AFTER=99") + job;
    for (const auto& [command, status] : {std::pair(mended + "--seed 2", 1),
                                          {mended + "--seed 1 --set edge=0.01", 1},
                                          {job + "--seed 1", 1},
                                          {mended + "--seed 1", 0}}) {
      expect_exit(0, command);
      expect_exit(status, "rainbench report failed out --out merged");
    }
  }
}

TEST_F(Verdicts, ReportRefusesWhatCompareRefuses) {
  expect_exit(0, bench + "--filter '^copy.*hot'");
  nlohmann::json twice = results();
  nlohmann::json outside = twice;
  twice["benchmarks"].push_back(twice["benchmarks"][0]);
  outside["benchmarks"][0]["real_time"] = 1e-6;
  write("twice.json", twice.dump());
  write("outside.json", outside.dump());
  EXPECT_TRUE(holds(expect_exit(2, "rainbench report twice.json").err, "two rows named"));
  expect_exit(1, "rainbench report outside.json");
}

TEST_F(Verdicts, AStoredFlakeWithWrongValuesFails) {
  expect_exit(0, bench + "--filter '^copy.*hot'");
  nlohmann::json flaky = results();
  flaky["benchmarks"][0].update(
      {{"status", "Flake"}, {"message", "Fail in 1 of 2 runs: 9 of 99 values out of bounds"}});
  write("flaky.json", flaky.dump());
  expect_exit(1, "rainbench compare out flaky.json");
}

TEST_F(Verdicts, AnAddedParameterMattersOnlyAwayFromItsDefault) {
  expect_exit(0, bench + "--filter '^blur/tuned.*hot'");
  nlohmann::json later = results();
  later["benchmarks"][1]["parameters"]["gain"] = "1";
  write("later.json", later.dump());
  expect_exit(0, "rainbench compare out later.json && rainbench compare later.json out");
  later["benchmarks"][1]["non_default"] = {"gain"};
  write("later.json", later.dump());
  EXPECT_TRUE(holds(expect_exit(2, "rainbench compare out later.json").err, "gain"));
}

TEST_F(Verdicts, AFilterThatBacktracksWithoutEndIsRefused) {
  EXPECT_TRUE(
      holds(expect_exit(2, "timeout 60 " + conform + "--list --filter '(.*.*)*[#!]'").err, "too many steps"));
  EXPECT_EQ(expect_exit(0, conform + "--list --filter '^blur/(?!plain).*/5x3/rgba8/'").out,
            "blur/tuned/5x3/rgba8/default\n");
}

TEST_F(Verdicts, ExpectationsOfDeqpRunnerAreRead) {
  write("deqp.csv",
        "a,UnexpectedImprovement(Pass)\nb,Warn,0.25\nc,Missing\nlens/plain/13x9/rgba16f/input,KnownFlake\n");
  expect_exit(0,
              with_fault("crash") + conform + "--size 13x9 --filter '^lens/plain/.*input' --expect deqp.csv");
  EXPECT_EQ(results()["conformance"][0]["status"], "Flake");
}

}  // namespace
}  // namespace rainbench::cli
