// rainbench_conformance and rainbench_benchmarks, as users of GoogleTest and Google Benchmark drive them.
#include <nlohmann/json.hpp>

#include "cli/tests/program.h"

namespace rainbench::cli {
namespace {

class Frameworks : public ProgramTest {
 protected:
  void break_the_lens() const {
    expect_exit(0, edit_shader("lens", "lens_plain",
                               "s/void main() {/& if (gl_LocalInvocationIndex == 1u) return;/"));
  }

  // Strictly, so a bare NaN throws.
  [[nodiscard]] nlohmann::json rows(const std::string& file) const {
    return nlohmann::json::parse(read(file))["benchmarks"];
  }

  const std::string tests = "rainbench_conformance --suite quick ";
  const std::string benchmarks = "rainbench_benchmarks --suite quick --size 13x9 --format rgba8 --cache hot ";
};

TEST_F(Frameworks, HaveEveryCaseAndRow) {
  expect_exit(
      0,
      tests +
          R"(--gtest_list_tests | awk '/^[a-z]/ { pass = $1; sub(/\.$/, "/", pass) } /^ / { print pass $1 }' | tr _ - | sort >cases;
      rainbench conform --suite quick --list | sort | diff - cases)");
  expect_exit(
      0,
      R"(rainbench_benchmarks --suite full --benchmark_list_tests | sed 's|/iterations:1/manual_time$||' >rows;
      rainbench bench --suite full --list | diff - rows)");
}

TEST_F(Frameworks, GoogleTestFiltersAndWritesXml) {
  EXPECT_TRUE(
      holds(expect_exit(0, tests + "--gtest_filter='lens.*/rgba*/half_wet-*rgba8*' --gtest_output=xml").out,
            "[  PASSED  ] 3 tests"));
  EXPECT_TRUE(holds(read("test_detail.xml"), R"(value="lens/tuned/301x203/rgba16f/half-wet")"));
}

TEST_F(Frameworks, GoogleTestShardsPartitionTheSelection) {
  const std::string job = tests + "--gtest_filter='blur.*/5x3/*' | grep -o 'OK ] [^ ]*'";
  expect_exit(0, job + " | sort >all; for i in 0 1 2; do GTEST_TOTAL_SHARDS=3 GTEST_SHARD_INDEX=$i " + job +
                     "; done | sort >parts");
  EXPECT_EQ(std::ranges::count(read("all"), '\n'), 4);
  EXPECT_EQ(read("parts"), read("all"));
  expect_exit(0, "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1 " + tests + "--gtest_filter=probe.hash");
  expect_exit(2, "GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0 " + tests + "--gtest_filter=none");
}

TEST_F(Frameworks, CtestRunsOneCaseByName) {
  const std::filesystem::path build = std::filesystem::path(RAINBENCH_EXECUTABLE).parent_path();
  // From a folder of its own, so that it leaves the log of any ctest that runs this test alone.
  write("CTestTestfile.cmake", "subdirs(\"" + (build / "cli").string() + "\")\n");
  EXPECT_TRUE(holds(expect_exit(0, "ctest -R lens.tuned/5x3/rgba8").out, "0 tests failed out of 1"));
}

TEST_F(Frameworks, CompareToolReadsTheBenchmarks) {
  for (const char* file : {"a.json", "b.json"})
    expect_exit(0, benchmarks +
                       "--benchmark_filter='^(lens/plain/[^d]*/|rain/plain)' --count 0 "
                       "--benchmark_repetitions=2 --benchmark_out=" +
                       file);
  EXPECT_EQ(rows("a.json").at(0)["name"], "lens/plain/13x9/rgba8/hot/iterations:1/manual_time");
  EXPECT_GT(rows("a.json").at(0)["real_time"], 0);
  if (!std::filesystem::exists("/usr/share/benchmark/compare.py"))
    GTEST_SKIP() << "libbenchmark-tools is not installed";
  EXPECT_TRUE(holds(
      expect_exit(0, "/usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks a.json b.json")
          .out,
      "lens/plain/13x9/rgba8/hot/iterations:1/manual_time_median"));
}

TEST_F(Frameworks, AWrongShaderFailsBoth) {
  break_the_lens();
  const std::string shown =
      expect_exit(1, tests + "--shaders mine --gtest_filter='lens.*/5x3/rgba8/*' --gtest_output=xml").out;
  EXPECT_TRUE(holds(shown, "[  FAILED  ] lens.plain/5x3/rgba8/default"));
  EXPECT_TRUE(holds(shown, "[       OK ] lens.tuned/5x3/rgba8/default"));
  EXPECT_TRUE(holds(read("test_detail.xml"), "values out of bounds"));
  EXPECT_TRUE(exists("rainbench-pictures/failures/lens_plain_5x3_rgba8_default/error.png"));

  EXPECT_TRUE(holds(
      expect_exit(1, benchmarks + "--shaders mine --benchmark_filter=^lens/ --benchmark_out=a.json").out,
      "ERROR OCCURRED"));
  EXPECT_EQ(rows("a.json").at(0)["error_occurred"], true);
  EXPECT_FALSE(rows("a.json").at(1).contains("error_occurred"));
  EXPECT_NE(rows("a.json").at(0)["time_unit"], rows("a.json").at(1)["time_unit"]);
  expect_exit(1, benchmarks + "--shaders mine --benchmark_filter=^lens/ --benchmark_format=csv");

  expect_exit(1, tests + "--shaders mine --gtest_filter=probe.hash --gtest_output=xml");
  EXPECT_TRUE(holds(read("test_detail.xml"), "lens_plain never ran"));
}

TEST_F(Frameworks, NeverPassWhatTheyDidNotRun) {
  for (const std::string& command :
       {tests + "--gtest_filter=none", tests + "--gtest_fliter=lens.*", tests + "--devise 0",
        benchmarks + "--benchmark_filter=none", benchmarks + "--benchmark_fliter=lens",
        benchmarks + "--benchmark_format=xml", benchmarks + "--benchmark_repetitions=0"}) {
    expect_exit(2, command);
  }
  expect_exit(3, tests + "--device none");
  expect_exit(3, benchmarks + "--device none");
  expect_exit(1, with_fault("exhaust") + tests + "--gtest_filter='splash.*odd_pages'");
  EXPECT_TRUE(
      holds(expect_exit(1, with_fault("lose") + benchmarks + "--benchmark_filter=^copy").err, "lost"));
}

TEST_F(Frameworks, OneFailedRepetitionIsAFailureAndNoAbort) {
  // Each repetition makes one image that is 13 wide: the blur's quarter.
  for (const int spared : {0, 2}) {
    expect_exit(1, "rm -f faulty.pid; " +
                       with_fault("fragment FAULT_ONCE=1 FAULT_AFTER=" + std::to_string(spared)) +
                       "rainbench_benchmarks --size 52x8 --benchmark_filter='^blur/tuned.*hot' "
                       "--benchmark_repetitions=3 --benchmark_out=a.json");
    EXPECT_EQ(rows("a.json").at(0).contains("error_occurred"), spared == 0);
    EXPECT_EQ(rows("a.json").at(2)["error_occurred"], true);
  }
}

TEST_F(Frameworks, TheirVariablesLeaveRainbenchAlone) {
  EXPECT_TRUE(holds(
      expect_exit(0,
                  "GTEST_FILTER=none GTEST_TOTAL_SHARDS=9 GTEST_SHARD_INDEX=8 BENCHMARK_LIST_TESTS=true "
                  "rainbench run --suite quick --filter '^(probe/hash|dispatch)'")
          .out,
      "1 case passed, 1 row measured"));
}

}  // namespace
}  // namespace rainbench::cli
