#include "cli/tests/program.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

class Soaking : public ProgramTest {
 protected:
  const std::string conform = "rainbench conform --out out ";
};

TEST_F(Soaking, GivesEachSelectedKernelAJobAndACase) {
  const Outcome outcome =
      expect_exit(0, conform + "--soak 0.001 --validate --filter '^blur/|^wetness/tuned'");
  EXPECT_TRUE(holds(outcome.out, "a soak of 2 jobs"));
  const reports::Results run = results("out");
  ASSERT_EQ(run.conformance.size(), 3);
  EXPECT_EQ(run.conformance[2].name, "wetness/tuned/soak");
  EXPECT_EQ(run.conformance[2].notes.at(0), "1 job passed");
  EXPECT_TRUE(holds(read("out/junit.xml"), "tuned/soak"));
}

TEST_F(Soaking, ShrinksAWrongJobAndPrintsACommandThatRepeatsIt) {
  expect_exit(0, edit_shader("sheets", "sheets_tuned", "s/at.x -= lean/if (pixel.x < 8) &/"));
  expect_exit(
      1, conform + "--soak 500 --fail-fast --size 90x70 --format rgba8 --filter ^sheets/ --shaders mine");
  const reports::CaseResult wrong = results("out").conformance.at(0);
  EXPECT_EQ(wrong.name, "sheets/tuned/soak");
  EXPECT_TRUE(holds(join(wrong.notes, "\n"), "shrunk from sheets/tuned @size=90x70"));
  EXPECT_FALSE(holds(wrong.reproduce, "90x70"));
  EXPECT_TRUE(exists("out/" + wrong.pictures.at(0).path));
  expect_exit(1, wrong.reproduce);
  EXPECT_EQ(results("rainbench-repro").conformance.at(0).message, wrong.message);
}

TEST_F(Soaking, ACrashEndsOnlyItsKernel) {
  expect_exit(1, with_fault("crash") + conform + "--soak 0.001 --size 13x9 --filter '^(blur|wetness)/plain'");
  const reports::Results run = results("out");
  EXPECT_EQ(read("out/failures.csv"), "blur/plain/soak,Crash\n");
  EXPECT_TRUE(holds(run.conformance.at(0).reproduce, "--job 'blur/plain @size=13x9"));
  EXPECT_EQ(run.conformance.at(1).status, reports::Status::pass);
}

TEST_F(Soaking, AKernelWithNoJudgedJobIsNoPass) {
  const Outcome outcome = expect_exit(1, with_fault("") + "DEVICE=least " + conform +
                                             "--soak 0.001 --size 5000x1 --filter '^(blur|wetness)/plain'");
  EXPECT_TRUE(holds(outcome.out, "could not run"));
}

TEST_F(Soaking, AnEmitterInSeveralBuffersSaysThatItCannotDrawASmallerFrame) {
  const Outcome outcome =
      expect_exit(1, conform + "--job 'emitter/tuned @margin=5x7 @limits=small-buffers count=6000'");
  EXPECT_TRUE(holds(outcome.out, "need several of this device's buffers"));
  EXPECT_EQ(results("out").conformance.at(0).status, reports::Status::skip);
}

TEST_F(Soaking, JudgesAPassOfYourOwnByTheReference) {
  const std::string soak = conform + "--soak 0.001 --size 40x30 --pass kit/own/compute.json --filter ^my-";
  expect_exit(0, "rainbench export sheets --size 8x8 --out kit && " + soak);
  EXPECT_TRUE(results("out").conformance.at(0).name.ends_with("/own/soak"));
  expect_exit(1, "sed -i 's/0\\.15/0.25/' kit/own/sheets.comp && " + soak);
}

TEST_F(Soaking, RefusesFlagsThatWouldDoNothing) {
  for (const auto& [flags, cause] : {std::pair("--soak 0", "--soak"),
                                     {"--soak 1 --suite full", "--suite excludes --soak"},
                                     {"--soak 1 --filter 5x3", "lens/tuned/soak"},
                                     {"--job lens/tuned --set edge=0.01", "--job excludes --set"},
                                     {"--job 'lens/tuned edge=1'", "--job: "}})
    EXPECT_TRUE(holds(expect_exit(2, conform + flags).err, cause));
}

}  // namespace
}  // namespace rainbench::cli
