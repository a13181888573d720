// A PASS is earned: what the user gave must be judged, by every command.
#include "cli/tests/program.h"
#include "reports/results/file.h"

namespace rainbench::cli {
namespace {

class Earning : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    for (const char* folder : {"", "old"}) std::filesystem::copy(RAINBENCH_EXAMPLES "/own", path(folder));
  }

  [[nodiscard]] std::vector<reports::Entry> open_entries() const { return results().context.open; }

  // A port of the lens that draws nothing.
  void write_idle_lens() const {
    write("idle.json", R"({"name": "idle", "implements": "lens",
      "steps": [{"shader": "vignette.frag", "bind": {"scene": "input"}, "values": {"amount": 0}}]})");
  }

  // Without timestamps there is no wait for its clock.
  const std::string on_a_gpu = with_fault("") + "export DEVICE_IS_GPU=1 DEVICE=no-period; ";
  const std::string small = " --size 16x9 --format rgba16f --cache hot ";
  const std::string gate = "rainbench gate --threshold 100000% --time-cap 0" + small;
};

TEST_F(Earning, AnEntryThatNothingTicksFailsEveryCommand) {
  const std::string one_case = " --filter ^blur/tuned/5x3/rgba8/default";
  for (const std::string& command :
       {"rainbench conform" + one_case, "rainbench run --out run" + one_case,
        "rainbench bench --filter ^copy" + small,
        std::string("rainbench conform --soak 0.01 --filter ^blur/tuned --size 8x8"), gate + "--filter ^copy",
        std::string("rainbench compare stored stored"), std::string("rainbench report stored"),
        std::string("rainbench report stored elsewhere"), std::string("rainbench history stored"),
        on_a_gpu + "rainbench fit blur --cache hot --vary size --range 8x8,9x9 --budget 100s",
        std::string(
            "rainbench tune --size 16x9 --format rgba16f --filter ^blur --time-cap 1 --threshold 900%"),
        std::string("rainbench render blur --size 8x8 --output a.exr"),
        std::string("rainbench check blur --size 8x8 --actual a.exr"),
        std::string("rainbench_conformance --gtest_filter=blur.tuned/5x3/rgba8/default"),
        "rainbench_benchmarks --benchmark_filter=^copy" + small}) {
    if (!exists("stored")) {
      expect_exit(0, "rainbench conform --out stored" + one_case);
      expect_exit(0, "rainbench conform --out elsewhere --label elsewhere" + one_case);
    }
    expect_exit(0, command);
    const Outcome outcome = expect_exit(1, "export RAINBENCH_MADE_UP_ENTRY=unicorn; " + command);
    EXPECT_TRUE(holds(outcome.out + outcome.err, "unicorn was never ticked")) << command;
  }
  ASSERT_EQ(open_entries().size(), 1U);
  EXPECT_EQ(open_entries()[0].name, "unicorn");
  EXPECT_TRUE(holds(read("rainbench-out/junit.xml"), "<failure"));
  expect_exit(1, "rainbench report rainbench-out");
  expect_exit(1, "rainbench compare rainbench-out rainbench-out");
}

TEST_F(Earning, EachReplacedShaderIsJudgedOrWaived) {
  const std::string harmless = "s/void main() {/shared uint pad[999]; & pad[gl_LocalInvocationIndex] = 0u;/";
  expect_exit(0,
              edit_shader("lens", "lens_tuned", "s/void main() {/& if (gl_NumWorkGroups.x > 0u) return;/"));
  const std::string conform =
      "rainbench conform --shaders mine --variant plain --filter '^lens/.*/real-height'";
  EXPECT_TRUE(holds(expect_exit(1, conform).out, "FAIL: lens_tuned never ran in a judged case or row"));
  expect_exit(0, edit_shader("lens", "lens_plain", harmless));
  EXPECT_TRUE(holds(expect_exit(1, conform).out, "FAIL: lens_tuned never ran in a judged case or row on"));
  expect_exit(1, "rainbench_conformance --shaders mine --gtest_filter='lens.plain/*/real_height'");
  write("skips.txt", "lens_tuned\n");
  expect_exit(0, conform + " --skips skips.txt && rainbench report rainbench-out");

  // The tuned case takes the output that it made as the plain one's rival.
  expect_exit(0, edit_shader("lens", "lens_tuned", harmless));
  expect_exit(0, "rainbench conform --shaders mine --filter '^lens/(plain|tuned)/.*/real-height'");
  EXPECT_TRUE(
      holds(expect_exit(1, gate + "--shaders mine --filter ^lens/tuned").out, "lens_plain never ran"));
  EXPECT_TRUE(
      holds(expect_exit(1, gate + "--base-shaders mine --filter ^copy").out, "of the base never ran"));
  expect_exit(0, gate + "--shaders mine --base-shaders mine --filter ^copy");
}

TEST_F(Earning, AGateNamesAShaderThatNoRowOfItsPassRuns) {
  const std::string harmless = "s/^#version 450/&\\nshared uint pad[9];/";
  const std::string lens = gate + "--shaders mine --filter ^lens/";
  expect_exit(0, edit_shader("lens", "copy_large", harmless));
  expect_exit(1, lens);
  expect_exit(0, edit_shader("lens", "lens_tuned", harmless));
  EXPECT_TRUE(holds(expect_exit(0, lens).out, "no row runs copy_large"));
  expect_exit(1, lens + "tuned");
}

TEST_F(Earning, APassWhoseRowsAreAllSkippedFails) {
  // The device has no room for the frames of the suite's rows.
  const std::string cramped = with_fault("") + "BUDGET_MIB=1 ";
  const std::string names =
      " --pass vignette.json --filter '^vignette/own/(5x3/rgba8/|640x360/.*cold)|^dispatch'";
  EXPECT_TRUE(holds(expect_exit(1, cramped + "rainbench run" + names).out, "FAIL: vignette was never timed"));
  EXPECT_TRUE(holds(expect_exit(1, cramped + "rainbench gate --threshold 100000%" + names).out,
                    "1 skipped, vignette never ran in a judged case or row, vignette was never compared"));
  expect_exit(
      1,
      cramped + "rainbench_benchmarks --pass vignette.json '--benchmark_filter=^vignette/own/640|^dispatch'");
  write("skips.txt", "/cold$\n");
  expect_exit(0, cramped + "rainbench run --skips skips.txt" + names);
}

TEST_F(Earning, ABarThatTheUnchangedInputMeetsJudgesNothing) {
  write_idle_lens();
  const std::string idle =
      " --pass idle.json --size 64x36 --format rgba16f --filter '^idle/own/64x36/.*(input|hot)'";
  for (const char* command : {"conform", "bench", "gate --threshold 100000%"}) {
    EXPECT_TRUE(holds(expect_exit(1, std::string("rainbench ") + command + " --min-psnr 5" + idle).out,
                      "idle never ran in a case or row where the unchanged input misses your bar"));
  }
  EXPECT_TRUE(holds(expect_exit(1, "rainbench conform --min-psnr 60" + idle).out, "FAIL: 1 case failed ("));
  expect_exit(0, "rainbench render lens --size 64x36 --set wetness=0 --output dry.exr");
  EXPECT_TRUE(holds(expect_exit(1, "rainbench check lens --size 64x36 --actual dry.exr --min-psnr 5").out,
                    "FAIL: the unchanged input meets your bar too"));
}

TEST_F(Earning, ABudgetHoldsForTheWholeTimeline) {
  write("play.json", R"({"timeline": [{"time": 1, "hit": true}]})");
  const std::string job = small + "--config play.json --set count=99 --fps 2 ";
  const std::string bench =
      on_a_gpu + "rainbench bench --suite quick --filter ^frame/tuned --budget frame=100s" + job;
  EXPECT_TRUE(holds(expect_exit(2, bench + "--frames 2").err, "give --frames 3 or more"));
  expect_exit(2, on_a_gpu + "rainbench fit frame --budget 100s --vary lens.edge --frames 2" + job);
  expect_exit(0, bench + "--frames 3");
  const std::string unplayed =
      on_a_gpu + "rainbench bench --filter ^frame/tuned --budget frame=100s --config play.json" + small;
  EXPECT_TRUE(holds(expect_exit(2, unplayed).err, "nothing plays it"));
  EXPECT_TRUE(holds(expect_exit(2, unplayed + "--frames 9 --fps 0.1").err, "no frame falls from 1 to 2 s"));
  write("play.json", R"({"timeline": [{"time": 1.1, "rain": 1}, {"time": 1.9, "rain": 0}]})");
  EXPECT_TRUE(holds(expect_exit(2, unplayed + "--frames 3 --fps 1").err, "from 1.1 to 1.9 s"));
}

TEST_F(Earning, TimelinesWithOtherWetnessAreOtherWork) {
  const std::string bench = "rainbench bench --filter ^frame/tuned --count 99 --frames 2" + small;
  expect_exit(0, bench + "--out usual && " + bench + "--set wetness.wet_seconds=25 --out same");
  expect_exit(0, "rainbench compare usual same --threshold 100000%");
  for (const char* setting : {"wetness.wet_seconds=2", "lens.wetness=1", "splash.age=0.25"}) {
    expect_exit(0, bench + "--out other --set " + setting);
    EXPECT_TRUE(holds(expect_exit(2, "rainbench compare usual other").err, "the work differs")) << setting;
  }
}

TEST_F(Earning, APassWithoutAReferenceMustDrawWhatItsBaseDrew) {
  const std::string rows = " --filter ^vignette --pass vignette.json ";
  const std::string against_old = gate + rows + "--base-pass old/vignette.json ";
  const std::string same = expect_exit(0, against_old).out;
  EXPECT_TRUE(holds(same, "leads to the very same shaders of vignette"));
  EXPECT_TRUE(holds(same, "(vignette: no reference"));
  EXPECT_TRUE(holds(same, "a PSNR of at least 50 dB"));
  expect_exit(0, "rainbench run --out before" + small + rows);

  expect_exit(0, "sed -i 's/1.0 - amount/0.998 - amount/' vignette.frag");
  EXPECT_FALSE(holds(expect_exit(0, against_old).out, "very same shaders"));
  EXPECT_TRUE(
      holds(expect_exit(1, against_old + "--min-psnr 90").out, "your bar of a PSNR of at least 90 dB"));
  expect_exit(1, against_old + "--max-error 0");

  expect_exit(0, "sed -i 's/0.998 - amount/0.0/' vignette.frag");
  EXPECT_TRUE(holds(expect_exit(1, against_old).out, "FAIL: 1 different"));
  EXPECT_TRUE(holds(expect_exit(1, against_old + "--max-error 1000").out, "the unchanged input meets too"));
  EXPECT_TRUE(
      holds(expect_exit(0, against_old + "--allow-different").out, "timed although its picture changed"));
  expect_exit(0, "rainbench run --out after" + small + rows);
  const std::string compare = "rainbench compare before after --threshold 100000%";
  EXPECT_TRUE(holds(expect_exit(1, compare).out, "new conformance failures, 1 row different"));
  expect_exit(0, compare + " --allow-different");
}

TEST_F(Earning, OneUnwrittenPixelFailsARow) {
  expect_exit(0,
              "sed -i 's|^}|  if (ivec2(gl_FragCoord.xy) == ivec2(3, 1)) discard;\\n}|' "
              "vignette.frag");
  EXPECT_TRUE(holds(
      expect_exit(1, "rainbench bench --pass vignette.json --filter ^vignette --size 8x2000 --cache hot").out,
      "1 of 16000 pixels were never written"));
}

TEST_F(Earning, AGateTimesARetunedDefaultOnlyIfTold) {
  const std::string retuned = gate + "--filter ^vignette --pass vignette.json --base-pass old/vignette.json";
  EXPECT_TRUE(holds(expect_exit(1, "sed -i s/0.8/0.3/ vignette.json; " + retuned).out, "1 incomparable"));
  EXPECT_TRUE(holds(expect_exit(0, retuned + " --allow-different").out, "PASS: 1 same"));
}

TEST_F(Earning, AGateFailsWhereTheChangedPassIsNew) {
  EXPECT_TRUE(holds(
      expect_exit(1, gate + "--filter '^(vignette|copy)' --pass vignette.json --base-pass half-blur.json")
          .out,
      "FAIL: 1 same, 1 new, vignette was never compared"));
}

TEST_F(Earning, ARowWithABudgetMustBeMeasured) {
  write("skips.txt", "^blur/plain\n");
  EXPECT_TRUE(holds(
      expect_exit(1, on_a_gpu + "rainbench bench --filter ^blur --budget blur=100s --skips skips.txt" + small)
          .out,
      "FAIL: 1 budget not judged"));
}

TEST_F(Earning, EveryProgramGivesASlowGpuTheQuickSuite) {
  const std::string slow = on_a_gpu + "export FAULT=slow; ";
  for (const char* list : {"rainbench bench --list", "rainbench_benchmarks --benchmark_list_tests",
                           "rainbench gate --threshold 100000% --filter '^copy.*hot'"}) {
    const std::string out = expect_exit(0, slow + list).out;
    EXPECT_TRUE(holds(out, "copy/tuned/320x180")) << list;
    EXPECT_FALSE(holds(out, "3840x2160")) << list;
  }
  EXPECT_FALSE(holds(expect_exit(0, slow + "rainbench_conformance --gtest_list_tests").out,
                     "3840x2160/rgba16f/default"));
}

TEST_F(Earning, TheFrameworksNameWhatTheyDropOrCannotWrite) {
  const std::string tests = "rainbench_conformance --gtest_filter=blur.tuned/5x3/rgba8/default ";
  const std::string rows = "rainbench_benchmarks --benchmark_filter=^copy" + small;
  for (const std::string& program : {tests, rows})
    EXPECT_TRUE(holds(expect_exit(0, program + "--set edge=0.01").err, "reads edge"));
  EXPECT_TRUE(holds(expect_exit(2, tests + "--gtest_output=xml:/dev/full").err, "No space left"));
  for (const char* format : {"json", "csv", "console"}) {
    expect_exit(0, rows + "--benchmark_out=rows.txt --benchmark_out_format=" + format);
    EXPECT_TRUE(holds(read("rows.txt"), "copy/tuned/16x9"));
    expect_exit(2, rows + "--benchmark_out=/dev/full --benchmark_out_format=" + format);
  }
}

}  // namespace
}  // namespace rainbench::cli
