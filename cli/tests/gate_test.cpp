#include <algorithm>

#include "cli/tests/program.h"
#include "kernels/gpu/shader.h"
#include "reports/results/file.h"
#include "runner/gate/sides.h"

namespace rainbench::cli {
namespace {

class GateCommand : public ProgramTest {
 protected:
  void write_base(const std::string& script) const {
    write("base", "#!/bin/sh\n" + script + "\n");
    std::filesystem::permissions(path("base"), std::filesystem::perms::owner_all);
  }

  // A build that speaks version 1 as docs/architecture.md gives it. `cases` come first among its answers.
  void write_version_1_base(const std::string& cases) const {
    write("row.json", reports::encode(reports::BenchmarkRow{.input_hash = "other"}));
    write_base("opened() { printf 'ok\\t\\t%s\\n' \"$(cat " + shell_command({path("row.json")}) + ")\"; }\n" +
               R"(exec <&3 >&3
printf 'rainbench-gate\t1\n'
while read -r request row; do
  case $request in
    )" + cases +
               R"(
    describe) printf 'ok\tsoftware\tan old build\t\t1\n' ;;
    open) opened ;;
    list) printf 'ok\tdispatch/tuned/hot\tremoved/tuned/cold\n' ;;
    *) printf 'ok\n' ;;
  esac
done)");
  }

  void write_wrong_shader() const {
    gpu::Spirv spirv = gpu::embedded_spirv("ceiling_dispatch");
    std::replace(spirv.begin(), spirv.end(), 0x7261696eU, 0x736e6f77U);
    write("wrong/ceiling_dispatch.spv", {reinterpret_cast<const char*>(spirv.data()), spirv.size() * 4});
  }

  // No timing decides these tests: nothing is a thousand times slower than itself.
  const std::string gate = "rainbench gate --suite quick --size 16x16 --threshold 100000% --time-cap 0 ";
};

TEST_F(GateCommand, ComparesABuildWithItselfAndWritesItsTables) {
  const Outcome outcome = expect_exit(0, gate +
                                             "--base \"$(command -v rainbench)\" --validate --out tables "
                                             "--filter '^blur/.*cold'");
  EXPECT_TRUE(holds(outcome.out, "PASS: 2 same"));
  EXPECT_TRUE(holds(outcome.out, "The ratio is taken pair by pair"));
  EXPECT_TRUE(holds(read("tables/gate.csv"), "blur/plain/16x16/rgba16f/cold"));
  EXPECT_TRUE(holds(read("tables/gate.md"), "2 same"));
}

TEST_F(GateCommand, GivesBothSidesTheSameBatchesAndAClockThatBothHave) {
  write_version_1_base(R"(describe) printf 'ok\tsoftware\ta build\t%s\t1\n' "$3" ;;
    estimate) printf 'ok\t%s\t%s\n' "$2" "$4" ;;
    record|sample) echo "$request $row" >>"$1"; printf 'ok\t100\tgpu\n' ;;)");
  const auto requests = [&](const std::string& estimate, const std::string& clock,
                            const std::vector<std::string>& environment, const std::string& elapsed = "gpu") {
    for (const char* log : {"base.log", "new.log"}) write(log, "");
    WorkerSides sides({"base", {path("base"), path("base.log"), "50", "cpu"}, {}, 60},
                      {"new", {path("base"), path("new.log"), estimate, clock, elapsed}, environment, 60});
    sides.open("row", false);
    for (const bench::Side side : {bench::Side::base, bench::Side::changed}) sides.sample(side);
    EXPECT_EQ(read("base.log"), read("new.log"));
    return read("new.log");
  };
  EXPECT_EQ(requests("70", "cpu", {}), "record 50\tcpu\nsample cpu\n");
  EXPECT_EQ(requests("8000", "", {}), "record 1000\tgpu\nsample \n");
  EXPECT_EQ(requests("30", "cpu", {"LP_NUM_THREADS=1"}), "record 30\tgpu\nsample \n");
  EXPECT_EQ(requests("70", "", {}, "host"), "record 50\thost\nsample \n");
  EXPECT_EQ(requests("70", "cpu", {}, "host"), "record 50\tcpu\nsample cpu\n");
}

TEST_F(GateCommand, ComparesTwoDrivers) {
  const Outcome outcome =
      expect_exit(0, gate + "--filter '^copy.*cold' --new-env LP_NATIVE_VECTOR_WIDTH=128 --device lavapipe");
  EXPECT_TRUE(holds(outcome.out.substr(outcome.out.find("new: ")), "128 bits"));
  EXPECT_TRUE(holds(outcome.out, "PASS: 1 same"));
}

TEST_F(GateCommand, AWrongNewSideFailsAndAWrongBaseDoesNot) {
  write_wrong_shader();
  const std::string two_rows = gate + "--filter '^dispatch|^copy.*cold' ";
  EXPECT_TRUE(holds(expect_exit(1, two_rows + "--shaders wrong").out, "FAIL: 1 wrong, 1 same"));
  EXPECT_TRUE(holds(expect_exit(0, two_rows + "--base-shaders wrong").out, "the base is wrong"));
}

TEST_F(GateCommand, ARowThatOnlyTheBaseHasFails) {
  write_version_1_base("");
  const Outcome outcome = expect_exit(1, gate + "--base ./base --filter '^removed|^dispatch'");
  EXPECT_TRUE(holds(outcome.out, "1 missing"));
  EXPECT_TRUE(holds(outcome.out, "base: an old build"));
  EXPECT_TRUE(holds(outcome.out, "the timing method changed from 1 to 4"));
  EXPECT_TRUE(holds(outcome.out, "the inputs differ"));
}

TEST_F(GateCommand, BlamesACrashOrHangOnItsRowAndSideAndGoesOn) {
  write_version_1_base(R"(open) case $row in
      $1-dies*) kill -KILL $$ ;; $1-hangs*) exec sleep 600 ;; $1-babbles*) echo hello ;; *) opened ;; esac ;;
    sample) printf 'ok\t100\tgpu\n' ;;)");
  WorkerSides sides({"base", {path("base"), "base"}, {}, 3}, {"new", {path("base"), "new"}, {}, 3});
  const std::vector<bench::GateRow> rows =
      bench::run_gate(sides, {"new-dies", "new-hangs", "new-babbles", "base-dies", "fine"}, {});
  for (std::size_t row = 0; row < 3; ++row) EXPECT_EQ(rows[row].judgement.change, reports::Change::crashed);
  EXPECT_TRUE(holds(rows[0].reason, "signal 9"));
  EXPECT_TRUE(holds(rows[1].reason, "no answer within 3 s"));
  EXPECT_TRUE(holds(rows[2].reason, "not in the protocol"));
  EXPECT_TRUE(holds(rows[3].reason, "the base crashed"));
  EXPECT_EQ(rows[3].base_failures, 3);
  EXPECT_EQ(rows[3].judgement.change, reports::Change::incomparable);
  EXPECT_EQ(rows[4].judgement.change, reports::Change::same);
}

TEST_F(GateCommand, ARowThatCannotBeComparedFails) {
  write_base(R"(case $* in *--size*) exec rainbench "$@" --set wetness=0.5 ;; esac)");
  EXPECT_TRUE(holds(
      expect_exit(1, gate + "--base ./base --filter '^(copy|lens/tuned)/16x16/rgba16f/hot|^copy.*hot'").out,
      "parameter wetness is 0.5 and 1"));
}

TEST_F(GateCommand, MeasuresARowAgainAfterOneCrashOfTheBase) {
  const Outcome outcome = expect_exit(
      0, "VK_ADD_LAYER_PATH=" + shell_command({RAINBENCH_FAULTY_LAYER}) + " " + gate +
             "--size 13x9 --filter '^copy.*hot' --base-env VK_INSTANCE_LAYERS=VK_LAYER_RAINBENCH_faulty "
             "--base-env FAULT=crash --base-env FAULT_ONCE=1");
  EXPECT_TRUE(holds(outcome.out, "the base crashed"));
  EXPECT_TRUE(holds(outcome.out, "PASS: 2 same"));
}

TEST_F(GateCommand, SaysThatCtrlCLeftNoVerdict) {
  write_version_1_base("open) kill -INT $PPID ;;");
  const Outcome outcome = expect_exit(130, gate + "--base ./base --filter '^dispatch' --out tables");
  EXPECT_TRUE(holds(outcome.err, "stopped before its verdict"));
  EXPECT_TRUE(holds(outcome.err, "rainbench: interrupted"));
  EXPECT_FALSE(exists("tables/gate.md"));
}

TEST_F(GateCommand, RefusesABaseThatIsNoWorkerOrSpeaksAnotherVersion) {
  EXPECT_TRUE(holds(expect_exit(2, gate + "--base ./absent").err, "absent"));
  EXPECT_TRUE(holds(expect_exit(2, gate + "--base .").err, "is a folder. Give the rainbench program"));
  write_base("echo 'no such command'; exit 2");
  EXPECT_TRUE(holds(expect_exit(2, gate + "--base ./base").err, "no such command"));
  write_base(R"(printf 'rainbench-gate\t2\n' >&3)");
  EXPECT_TRUE(holds(expect_exit(2, gate + "--base ./base").err, "version 2"));
  write_version_1_base(R"(describe) printf 'ok\tsoftware\tthe first release\n' ;;)");
  EXPECT_TRUE(holds(expect_exit(2, gate + "--base ./base").err, "too old for a gate"));
}

TEST_F(GateCommand, NamesBadInputAndTheSideWithoutADriver) {
  EXPECT_TRUE(holds(expect_exit(2, gate + "--filter nothing").err, "matches no benchmark"));
  EXPECT_TRUE(holds(expect_exit(2, gate + "--new-env NAME").err, "NAME=VALUE"));
  EXPECT_TRUE(holds(expect_exit(2, gate + "--set wetness=7").err, "wetness"));
  const std::string base_without_driver =
      "--base-env VK_ICD_FILENAMES=absent.json --base-env VK_DRIVER_FILES=absent.json";
  EXPECT_TRUE(holds(expect_exit(3, gate + base_without_driver).err, "the base side"));
}

}  // namespace
}  // namespace rainbench::cli
