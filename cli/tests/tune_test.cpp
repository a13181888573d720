#include "cli/tests/program.h"
#include "kernels/tuning/tunables.h"
#include "reports/results/file.h"
#include "runner/gate/tuning_json.h"

namespace rainbench::cli {
namespace {

const std::string small_blur = " --size 64x48 --format rgba8 --filter '^blur/tuned/.*cold'";

std::string tuning_of(const std::string& shapes) {
  return R"({"version": 1, "device": "<another>", "shapes": {)" + shapes + "}}";
}

const std::string wide_blur =
    R"("blur_tuned": {"patch_width": 4, "patches": [8, 1], "runs": [2, 2], "band": 0})";

using Tune = ProgramTest;

TEST_F(Tune, WritesAFileForTheDevice) {
  EXPECT_TRUE(holds(expect_exit(0, "rainbench tune --time-cap 2 --threshold 90%" + small_blur).out,
                    "the usual shape: no shape was faster"));
  EXPECT_TRUE(holds(kernels::parse_tuning(read("tuning.json")).device, "llvmpipe"));
  EXPECT_FALSE(holds(expect_exit(0, "rainbench bench --tuning tuning.json" + small_blur).err, "warning"));

  kernels::Tuning earlier = kernels::parse_tuning(read("tuning.json"));
  earlier.shapes = {{"blur_tuned", {4, {8, 1}, {2, 2}, 0}}, {"sheets_tuned", {}}};
  write("tuning.json", tuning_json(earlier));
  expect_exit(0, "rainbench tune --time-cap 1 --threshold 90%" + small_blur);
  earlier.shapes.erase("blur_tuned");
  EXPECT_EQ(kernels::parse_tuning(read("tuning.json")).shapes, earlier.shapes);
}

TEST_F(Tune, ARunEndsIfItsShapesChange) {
  const auto swapped_during = [&](const std::string& command) {
    write("live.json", tuning_of(wide_blur));
    write("next.json", tuning_of(""));
    return expect_exit(2, "rm -f log; rainbench " + command + " --tuning live.json 2>log & " +
                              "until grep -qs 'round 1' log; do sleep 0.01; done; mv next.json live.json; "
                              "wait $!; status=$?; cat log; exit $status")
        .out;
  };
  EXPECT_TRUE(
      holds(swapped_during("conform --repeat 1000 --filter ^blur/plain/1x1/"), "changed during the run"));
  EXPECT_TRUE(
      holds(swapped_during("gate --size 64x48 --filter ^blur/ --threshold 0.1%"), "changed during the run"));
}

TEST_F(Tune, WritesNothingOverAnotherFileOrForAWrongDevice) {
  write("notes.json", "{}");
  EXPECT_TRUE(holds(expect_exit(2, "rainbench tune --out notes.json").err, "is no tuning"));
  EXPECT_EQ(read("notes.json"), "{}");
  EXPECT_TRUE(holds(expect_exit(1, with_fault("idle") + "rainbench tune --size 13x9 --filter ^blur/").err,
                    "the usual shapes fail"));
  expect_exit(2, "rainbench tune --filter ^copy/");
  EXPECT_FALSE(exists("tuning.json"));
}

TEST_F(Tune, ResultsRecordTheShapesAndCompareNotesThem) {
  write("wide.json", "\xEF\xBB\xBF// by hand\r\n" + tuning_of(wide_blur));
  expect_exit(0, "rainbench bench --out usual" + small_blur);
  EXPECT_TRUE(holds(expect_exit(0, "rainbench bench --tuning wide.json --out wide" + small_blur).err,
                    "found on <another>"));
  EXPECT_EQ(reports::read_results(path("wide/results.json")).context.tuning,
            "blur_tuned (8x1 patches of 4x8, 2x2 runs, band 0)");
  EXPECT_TRUE(holds(run("rainbench compare usual wide").out, "The tuning changed from none to blur_tuned"));
  // Unlike a replaced shader, a shape need not run.
  expect_exit(0, "rainbench conform --tuning wide.json --filter '^blur/plain/1x1/'");
  const std::string gated =
      expect_exit(0, "rainbench gate --base-tuning wide.json --threshold 100% --time-cap 0" + small_blur).out;
  EXPECT_LT(gated.find('+', gated.find("base: ")), gated.find("new: "));
}

TEST_F(Tune, RefusesABadFileByItsKey) {
  const auto lens = [](const std::string& keys) {
    return tuning_of(R"("lens_tuned": {"patch_width": 4, "band": 0, )" + keys + "}");
  };
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"[", "not JSON"},
           {"[]", "must be an object"},
           {R"({"version": 2})", "version 2"},
           {tuning_of(R"("lens": {})"), "did you mean 'lens_tuned'"},
           {lens(R"("patches": [2, 1])"), "shapes.lens_tuned: the key 'runs' is missing"},
           {lens(R"("patches": [2, 1], "run": [1, 1])"), "did you mean 'runs'"},
           {lens(R"("patches": [2, -1], "runs": [1, 1])"), "'patches' takes small whole numbers"},
           {lens(R"("patches": [3, 1], "runs": [1, 1])"), "'patches' are powers of two"},
           {lens(R"("patches": [1, 1], "runs": [1, 1])"), "at least 2 patches"}}) {
    write("bad.json", text);
    EXPECT_TRUE(holds(expect_exit(2, "rainbench conform --tuning bad.json").err, cause));
  }
  write("wide.json", tuning_of(wide_blur));
  expect_exit(0, edit_shader("blur", "blur_tuned", "s/bands(false/bands(true/"));
  EXPECT_TRUE(holds(expect_exit(2, "rainbench conform --tuning wide.json --shaders mine").err,
                    "replaces blur_tuned"));
}

}  // namespace
}  // namespace rainbench::cli
