#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>

#include "cli/tests/program.h"
#include "reports/results/file.h"

namespace rainbench::cli {
namespace {

class Affording : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    std::filesystem::copy(RAINBENCH_EXAMPLES "/own", path(""));
  }

  [[nodiscard]] reports::BenchmarkRow row(const std::string& folder, const std::string& name) const {
    for (const reports::BenchmarkRow& each :
         reports::read_results(path(folder) / "results.json").benchmarks) {
      if (each.name == name) return each;
    }
    ADD_FAILURE() << "there is no row " << name;
    return {};
  }

  // A budget needs a GPU. These tests give one that any time meets, or that none does. Without
  // timestamps there is no wait for its clock.
  static std::string fit(const std::string& fault, const std::string& flags) {
    return with_fault(fault) + "DEVICE_IS_GPU=1 DEVICE=no-period rainbench fit --cache hot " + flags;
  }
};

TEST_F(Affording, ASweepIsAGridOfRowsWithPictures) {
  expect_exit(
      0,
      "rainbench bench --pass vignette.json --filter ^vignette --size 16x9 --cache hot --sweep amount=0,1 "
      "--label 'my <desk>' --refresh 90 --set amount=0.5 --out out");
  EXPECT_EQ(row("out", "vignette/own/16x9/rgba16f/hot/amount=0").parameters.at("amount"), "0");
  const reports::Results results = reports::read_results(path("out/results.json"));
  ASSERT_EQ(results.pictures.size(), 2U);
  EXPECT_NE(read("out/" + results.pictures[0].path), read("out/" + results.pictures[1].path));
  for (const char* part :
       {"vignette against amount", "<figcaption>amount=1: ", "my &lt;desk&gt;", "of 90 Hz"})
    EXPECT_NE(read("out/report.html").find(part), std::string::npos) << part;

  EXPECT_EQ(
      expect_exit(0,
                  "rainbench bench --list --suite quick --filter ^rain/tuned --size 8x8 --cache cold --sweep "
                  "count=1,2^4 --sweep camera=0:1:0,0:2:0")
          .out,
      "rain/tuned/8x8/rgba16f/cold/count=1/camera=0:1:0\nrain/tuned/8x8/rgba16f/cold/count=1/camera=0:2:0\n"
      "rain/tuned/8x8/rgba16f/cold/count=2^4/camera=0:1:0\nrain/tuned/8x8/rgba16f/cold/count=2^4/"
      "camera=0:2:0\n");
}

TEST_F(Affording, BadInputIsRefusedBeforeAnythingRuns) {
  for (const auto& [words, cause] :
       {std::pair{"bench --sweep wetnes=0,1", "did you mean 'wetness'"},
        {"bench --sweep wetness=0,2", "out of range"},
        {"bench --filter ^lens --sweep opacity=1,2", "out of range"},
        {"bench --sweep wetness", "NAME=A,B,C"},
        {"bench --sweep camera=0,1,0", "colons"},
        {"bench --sweep wetness=0 --sweep lens.wetness=1", "swept twice"},
        {"bench --filter ^blur --sweep wetness=0,1", "no selected row reads"},
        {"bench --sweep seed=$(seq -s, 101) --sweep count=$(seq -s, 100)", "limit of 10000"},
        {"bench --sweep seed=$(seq -s, 1000)", "limit of 10000"},
        {"bench --filter ^blur --frames 2", "no row of it"},
        {"bench --filter ^copy --sustain 1", "none is selected"},
        {"fit frame --budget 1ms --vary opacity", "lens.opacity or rain.opacity"},
        {"fit rain --budget 1ms --vary camera", "not one number"},
        {"fit lens --budget 1ms --vary wetness --range 0,2", "out of range"},
        {"fit lens --budget 1 --vary wetness", "needs a unit"},
        {"fit vignette --pass vignette.json --budget 1ms --vary amount", "needs --range"},
        {"fit lens --budget 1ms --vary wetness --device llvmpipe", "say nothing about a GPU"}}) {
    EXPECT_TRUE(holds(expect_exit(2, std::string("rainbench ") + words + " --out out").err, cause));
    EXPECT_FALSE(exists("out/results.json"));
  }
}

TEST_F(Affording, ATimelineIsTimedAndSustained) {
  write("play.json",
        R"({"timeline": [{"time": 0, "outdoors": false}, {"time": 1, "outdoors": true, "hit": true}]})");
  expect_exit(0,
              "rainbench bench --filter ^frame/tuned --size 16x9 --count 99 --cache hot --config play.json "
              "--frames 3 "
              "--fps 1 --sustain 0.3 --out out");
  const reports::BenchmarkRow played = row("out", "frame/tuned/16x9/rgba16f/99/timeline/hot");
  ASSERT_TRUE(played.timeline && played.sustained);
  EXPECT_EQ(played.timeline->times.size(), 3U);
  EXPECT_EQ(played.timeline->times[played.timeline->peak], std::ranges::max(played.timeline->times));
  EXPECT_TRUE(played.timeline->parameters.contains("splash.age"));
  EXPECT_EQ(played.sustained->window, 0.15);
  EXPECT_EQ(reports::read_results(path("out/results.json")).context.config, "play.json");
}

TEST_F(Affording, AFitWritesItsAnswerOnlyIfThereIsOne) {
  const std::string flags =
      "vignette --pass vignette.json --size 16x9 --vary amount --range 0,0.5 --set lens.edge=0.01 ";
  EXPECT_TRUE(holds(expect_exit(0, fit("", flags + "--budget 100s")).out, "Everything fits"));
  EXPECT_EQ(read("rainbench-fit/fit.json"), "{\n  \"amount\": 0.5,\n  \"lens.edge\": 0.01\n}\n");
  expect_exit(1, fit("", flags + "--budget 1ns --config rainbench-fit/fit.json"));
  EXPECT_TRUE(exists("rainbench-fit/fit.json"));
  EXPECT_TRUE(holds(expect_exit(1, fit("", flags + "--budget 1ns")).out, "Nothing fits"));
  EXPECT_FALSE(exists("rainbench-fit/fit.json"));
}

TEST_F(Affording, AFitKeepsWhatWasGivenForOtherPasses) {
  expect_exit(0, fit("", "snow --size 16x9 --vary count --range 10,20 --set rain.count=7 --budget 100s"));
  EXPECT_EQ(read("rainbench-fit/fit.json"), "{\n  \"rain.count\": 7,\n  \"snow.count\": 20\n}\n");
}

TEST_F(Affording, AnEmptySkyIsNotTimed) {
  const std::string high = " --size 16x9 --set camera=0,60,0 --set count=99 ";
  for (const char* command :
       {"rainbench bench --filter ^rain/tuned", "rainbench run --filter ^snow/tuned",
        "rainbench bench --filter ^emitter", "rainbench gate --filter ^frame/tuned",
        "rainbench tune --filter ^frame", "rainbench_benchmarks --benchmark_filter=^rain/tuned",
        "rainbench bench --filter ^rain --sweep seed=1,2", "rainbench bench --filter ^frame --frames 3",
        "rainbench fit rain --vary count --budget 1s"}) {
    const std::string said = expect_exit(2, command + high).err;
    EXPECT_TRUE(holds(said, "regions") && holds(said, "ceiling")) << command << said;
  }
  expect_exit(0, "rainbench conform --filter '^rain/tuned/.*input'" + high);

  write("descent.json", R"({"timeline": [{"time": 2, "camera": [0, 2, 0]}]})");
  write("indoors.json", R"({"timeline": [{"time": 0, "outdoors": false}]})");
  write("shelter.json", R"({"timeline": [{"time": 2, "camera": [0, 2, 0], "outdoors": false}]})");
  const std::string list = "rainbench bench --list --suite quick --filter ^frame" + high;
  for (const auto& [flags, status] : {std::pair{"--set regions=8", 0},
                                      {"--set ceiling=70", 0},
                                      {"--set opacity=0", 0},
                                      {"--config descent.json --frames 3 --fps 1", 0},
                                      {"--config indoors.json --frames 3 --fps 1", 0},
                                      {"--config shelter.json --frames 3 --fps 1", 2}})
    expect_exit(status, list + flags);
}

TEST_F(Affording, SweepsAndFitsMarkAnEmptySky) {
  const std::string high = " --size 16x9 --set camera=0,60,0 --set count=99 --out out ";
  EXPECT_TRUE(holds(
      expect_exit(0, "rainbench bench --filter ^rain/tuned --cache hot --sweep ceiling=20,70" + high).out,
      "empty sky"));
  EXPECT_TRUE(row("out", "rain/tuned/16x9/rgba16f/99/hot/ceiling=20").empty_sky);
  EXPECT_FALSE(row("out", "rain/tuned/16x9/rgba16f/99/hot/ceiling=70").empty_sky);

  // From 15 m above the rain, a view of 60 degrees loses it when it dips by less than 19.
  const Outcome fitted =
      expect_exit(0, fit("", "rain --set ceiling=45 --vary pitch --range=-40,0 --budget 100s" + high));
  EXPECT_TRUE(holds(fitted.out, "empty sky"));
  EXPECT_TRUE(holds(fitted.out, "fits 100 s is -1"));
}

TEST_F(Affording, NoFlagDropsAnother) {
  const std::string list = "rainbench bench --list --suite quick --filter ^frame ";
  for (const char* set : {"count=5", "rain.count=5", "players=5"})
    EXPECT_TRUE(holds(expect_exit(2, list + "--count 9 --set " + set).err, "--count and --set"));
  expect_exit(0, list + "--count 8 --set count=2^3");
  EXPECT_TRUE(holds(expect_exit(0, list + "--sweep seed=1,2 --set seed=3").err, "--sweep seed replaces"));

  write("start.json", R"({"count": 5, "timeline": [{"time": 0, "pitch": 0}]})");
  EXPECT_TRUE(holds(expect_exit(0, list + "--count 9 --config start.json").err, "--count replaces"));
  EXPECT_TRUE(
      holds(expect_exit(2, list + "--config start.json --frames 2 --sweep pitch=0,9").err, "at time 0"));
  const std::string curve = "rainbench render wetness --variant reference --set seconds=1 --set pitch=60";
  write("cued.json", R"({"timeline": [{"time": 0, "pitch": 0}]})");
  EXPECT_EQ(expect_exit(0, curve + " --config cued.json").out, expect_exit(0, curve).out);
}

TEST_F(Affording, CtrlCKeepsASustainedRunsSamples) {
  // Nothing shows when the load begins, so each try waits longer.
  expect_exit(130, R"(for wait in 2 4 8 16 32; do
      timeout --preserve-status -s INT $wait rainbench bench --filter ^blur/tuned --size 8x8 --cache hot --sustain 600 --out out
      status=$?; grep -qs '"last_high"' out/results.json && exit $status; done)");
  const reports::BenchmarkRow kept = row("out", "blur/tuned/8x8/rgba16f/hot");
  ASSERT_TRUE(kept.sustained);
  EXPECT_GT(kept.sustained->last, 0);
  EXPECT_LT(kept.sustained->seconds.back(), 600);
  EXPECT_TRUE(reports::read_results(path("out/results.json")).context.interrupted);
}

TEST_F(Affording, TheCommandOfAFitsCrashRepeatsIt) {
  expect_exit(1,
              fit("crash", "blur --size 8x8 --format rgba8 --vary size --range 12x12,13x13 --budget 100s"));
  const reports::UnmeasuredRow crashed =
      reports::read_results(path("rainbench-fit/results.json")).unmeasured.at(0);
  expect_exit(1, with_fault("crash") + crashed.reproduce);
  EXPECT_EQ(reports::read_results(path("rainbench-repro/results.json")).unmeasured.back().name, crashed.name);
}

TEST_F(Affording, WhatCrashesOrIsWrongNeverFits) {
  for (const auto& [fault, verdict] : {std::pair{"crash", "1 row crashed"}, {"idle", "wrong"}}) {
    const Outcome outcome =
        expect_exit(1, fit(fault, "blur --size 8x8 --vary size --range 12x12,13x13 --budget 100s"));
    EXPECT_FALSE(holds(outcome.out, "fits 100 s is 13x13") || holds(outcome.out, "Everything fits"));
    EXPECT_TRUE(holds(outcome.out, verdict));
    EXPECT_FALSE(exists("rainbench-fit/fit.json"));
  }
}

}  // namespace
}  // namespace rainbench::cli
