// The real executable on a driver that really crashes and hangs: see faulty_layer/.
#include <algorithm>

#include <fmt/core.h>

#include "cli/tests/program.h"
#include "reports/results/file.h"
#include "reports/results/status.h"
#include "runner/run/journal.h"
#include "runner/worker/pool.h"
#include "support/text.h"

namespace rainbench::cli {
namespace {

using reports::Status;

const std::string three_cases =
    "rainbench conform --suite quick --size 12x9,13x9,14x9 --filter '^lens/plain/.*/input$' --out out";
const std::string faulty_case = "lens/plain/13x9/rgba16f/input";

std::string statuses_of(const reports::Results& results) {
  std::vector<std::string> names(results.conformance.size());
  std::ranges::transform(results.conformance, names.begin(),
                         [](const auto& result) { return reports::status_name(result.status); });
  return join(names, " ");
}

class Supervisor : public ProgramTest {
 protected:
  void expect_no_orphan() const {
    expect_exit(0,
                "for i in $(seq 50); do grep -qs '^State:.[^Z]' /proc/$(cat faulty.pid)/status || exit 0; "
                "sleep 0.1; done; false");
  }
};

TEST_F(Supervisor, RecordsACrashAgainstItsCaseAndGoesOn) {
  write("it's a config.json", R"({"wetness": 0.75})");
  expect_exit(1, with_fault("crash") + three_cases + " --config \"it's a config.json\"");
  const reports::Results first = results("out");
  ASSERT_EQ(statuses_of(first), "Pass Crash Pass");
  const reports::CaseResult& crashed = first.conformance[1];
  EXPECT_TRUE(holds(crashed.message, "signal 11"));
  EXPECT_TRUE(holds(crashed.driver_output, "faulty driver"));
  EXPECT_FALSE(
      holds(first.conformance[0].driver_output + first.conformance[2].driver_output, "faulty driver"));
  EXPECT_EQ(read("out/failures.csv"), faulty_case + ",Crash\n");
  EXPECT_TRUE(holds(read("out/junit.xml"), "signal 11"));

  expect_exit(1, with_fault("crash") + crashed.reproduce);
  EXPECT_EQ(statuses_of(results("rainbench-repro/results.json")), "Crash");

  expect_exit(0, with_fault("crash") + three_cases + " --expect out/failures.csv");
  EXPECT_EQ(statuses_of(results("out")), "Pass ExpectedFail Pass");
  EXPECT_EQ(read("out/failures.csv"), faulty_case + ",Crash\n");

  expect_exit(1, three_cases + " --expect out/failures.csv");
  EXPECT_EQ(statuses_of(results("out")), "Pass UnexpectedPass Pass");
  EXPECT_EQ(read("out/failures.csv"), "");
}

TEST(Shares, ShrinkAndKeepTheVariantsOfACaseTogether) {
  Tasks tasks;
  for (int job = 0; job < 100; ++job) {
    tasks.insert(tasks.end(), 4, Task{.job = std::to_string(job)});
  }
  EXPECT_EQ(next_share(tasks, 8, false), 28U);
  EXPECT_EQ(next_share(tasks, 8, true), 8U);
  EXPECT_EQ(next_share(std::span(tasks).first(40), 8, false), 4U);
  EXPECT_EQ(next_share(std::span(tasks).first(4), 8, false), 1U);
  EXPECT_EQ(next_share({}, 8, true), 0U);
}

TEST(UsualJobs, AreLimitedByCasesCoresAndMemory) {
  constexpr std::uint64_t gib = 1U << 30;
  EXPECT_EQ(jobs_for(2000, 64, 128 * gib), 8U);
  EXPECT_EQ(jobs_for(100, 64, 128 * gib), 1U);
  EXPECT_EQ(jobs_for(2000, 6, 128 * gib), 3U);
  EXPECT_EQ(jobs_for(2000, 64, 9 * gib), 2U);
  EXPECT_EQ(jobs_for(2000, 64, std::nullopt), 2U);
  EXPECT_EQ(jobs_for(0, 0, 0), 1U);
}

TEST_F(Supervisor, SharesCasesAmongJobsAndKeepsTheirOrder) {
  expect_exit(1, with_fault("crash") + three_cases + " --jobs 2");
  EXPECT_EQ(statuses_of(results("out")), "Pass Crash Pass");
  write("known.csv", faulty_case + ",Timeout\n");
  expect_exit(0, with_fault("hang") + three_cases + " --jobs 8 --timeout 4 --expect known.csv");
  EXPECT_EQ(statuses_of(results("out")), "Pass ExpectedFail Pass");
  expect_no_orphan();

  // What ended behind a case that hangs is kept.
  expect_exit(143, with_fault("hang") + three_cases + "-stopped --jobs 3 2>log & " +
                       "until grep -qs ' 2/3' log; do sleep 0.01; done; kill $!; wait $!");
  EXPECT_EQ(statuses_of(results("out-stopped/results.json")), "Pass Pass");

  const std::string many = "rainbench conform --suite quick --filter '^blur/plain/.*default' ";
  expect_exit(0, many + "--jobs 3 --out out");
  std::string names;
  for (const reports::CaseResult& result : results("out").conformance) names += result.name + '\n';
  EXPECT_EQ(names, expect_exit(0, many + "--list").out);
  EXPECT_TRUE(holds(expect_exit(2, "rainbench conform --soak 1 --jobs 2").err, "--seed"));
}

TEST_F(Supervisor, TheCommandOfAnUnexpectedPassRepeatsIt) {
  write("known.csv", faulty_case + ",Crash\n");
  expect_exit(1, three_cases + " --expect known.csv");
  expect_exit(1, results("out").conformance.at(1).reproduce);
  EXPECT_EQ(statuses_of(results("rainbench-repro/results.json")), "UnexpectedPass");
}

TEST_F(Supervisor, EndsAHangAndLeavesNoOrphan) {
  write("known.csv", faulty_case + ",Timeout\n");
  expect_exit(0, with_fault("hang") + three_cases + " --timeout 6 --expect known.csv");
  EXPECT_EQ(statuses_of(results("out")), "Pass ExpectedFail Pass");
  expect_no_orphan();
}

TEST_F(Supervisor, SurvivesALostDeviceAndADriverThatExits) {
  for (const auto& [fault, cause] : {std::pair("lose", "lost"), std::pair("exit", "exited with status 0")}) {
    expect_exit(1, with_fault(fault) + three_cases);
    ASSERT_EQ(statuses_of(results("out")), "Pass Crash Pass");
    EXPECT_TRUE(holds(to_lower(results("out").conformance[1].message), cause));
  }
}

TEST_F(Supervisor, CallsADriverThatCrashesOnOpeningUnusable) {
  EXPECT_TRUE(holds(expect_exit(3, with_fault("crash-at-start") + three_cases).err, "signal 11"));
  EXPECT_FALSE(exists("out"));
}

TEST_F(Supervisor, OneCrashOrLostDeviceFailsUnlessFlakesListsIt) {
  const auto once = [](const std::string& fault) {
    return "rm -f faulty.pid; " + with_fault(fault + " FAULT_ONCE=1") + three_cases;
  };
  for (const char* fault : {"crash", "lose"}) {
    expect_exit(1, once(fault));
    EXPECT_EQ(statuses_of(results("out")), "Pass Crash Pass");
  }
  expect_exit(1, once("crash") + " --repeat 3");
  EXPECT_TRUE(holds(results("out").conformance.at(1).message, "Crash in 1 of 3 runs"));
  write("flakes.txt", "13x9\n");
  expect_exit(0, once("crash") + " --flakes flakes.txt");
  EXPECT_EQ(statuses_of(results("out")), "Pass Flake Pass");
}

TEST_F(Supervisor, ACrashWhileClosingTheDeviceCountsAgainstTheLastName) {
  const std::string crashing = with_fault("crash-at-end") + "rainbench conform --size 8x8 --out out ";
  const std::string cases = crashing + "--filter ^blur/plain/5x3/";
  EXPECT_TRUE(holds(expect_exit(1, cases).out, "while closing the device"));
  EXPECT_EQ(statuses_of(results("out")), "Pass Crash");
  write("flakes.txt", "^blur/\n");
  expect_exit(0, cases + " --flakes flakes.txt");
  expect_exit(1, crashing + "--soak 0.01 --filter ^blur/plain");
}

TEST_F(Supervisor, FailsAnOutputThatWasWrongOnce) {
  const std::string once = "rm -f faulty.pid; " + with_fault("idle FAULT_ONCE=1") + "rainbench ";
  const std::string job =
      " --suite quick --size 13x9 --format rgba16f --out out --filter '^lens/plain/.*/(input|hot)$'";
  for (const char* command : {"conform", "conform --repeat 4", "bench"})
    EXPECT_TRUE(holds(expect_exit(1, fmt::format("{}{}{}", once, command, job)).out, "Fail in 1 of"))
        << command;
  expect_exit(1, "rainbench compare out out");

  write("flakes.txt", "^lens/plain\n");
  expect_exit(0, once + "conform --flakes flakes.txt" + job);
  EXPECT_EQ(statuses_of(results("out")), "Flake");
}

TEST_F(Supervisor, FailsWhenTheUsersOwnJobDoesNotFitUnlessItIsListed) {
  expect_exit(1, with_fault("exhaust") + three_cases);
  EXPECT_EQ(statuses_of(results("out")), "Pass Skip Pass");
  write("skips.txt", "13x9\n");
  expect_exit(0, with_fault("exhaust") + three_cases + " --skips skips.txt");

  // The suite's own sizes are only an offer.
  expect_exit(0,
              with_fault("exhaust") +
                  "rainbench conform --suite quick --filter '^splash/plain/.*(odd-pages|finest)' --out out");
  EXPECT_EQ(statuses_of(results("out")), "Pass Skip");
}

TEST_F(Supervisor, NamesAnUncommonVulkanError) {
  EXPECT_TRUE(holds(expect_exit(1, with_fault("fragment") + three_cases).out, "VK_ERROR_FRAGMENTATION"));
}

TEST_F(Supervisor, RecordsTheLayersAndWhichDeviceRan) {
  expect_exit(0, "rainbench conform --suite quick --filter ^probe/hash --out bare");
  expect_exit(0, with_fault("none") + "rainbench conform --suite quick --filter ^probe/hash --out out");
  EXPECT_EQ(std::ranges::count(results("out").context.layers, "VK_LAYER_RAINBENCH_faulty"), 1);
  EXPECT_EQ(results("out").context.device.uuid.size(), 36);
  EXPECT_TRUE(holds(expect_exit(0, "rainbench compare bare out").out, "VK_LAYER_RAINBENCH_faulty"));
}

TEST_F(Supervisor, FinishesWithClosedStreamsOrAClosedPipe) {
  for (const char* ending : {" <&- >&-", " >&- 2>&-", " <&- >&- 2>&-", " 2>&1 | true"}) {
    expect_exit(0, "rm -rf out; " + three_cases + ending);
    EXPECT_EQ(statuses_of(results("out")), "Pass Pass Pass") << ending;
  }
  EXPECT_EQ(
      run("{ " + with_fault("crash") + three_cases + "; echo $? >status; } 2>&1 | true; cat status").out,
      "1\n");
}

TEST_F(Supervisor, StopsAtTheFirstFailureWhenAsked) {
  expect_exit(1, with_fault("crash FAULT_ONCE=1") + three_cases + " --fail-fast");
  EXPECT_EQ(statuses_of(results("out")), "Pass Crash");
}

TEST_F(Supervisor, SkipsAndExcusesByPatternButNeverPassesAnEmptyRun) {
  write("some.txt", "\xEF\xBB\xBF# bad width\r\n\r\n/13x\r\n");
  write("all.txt", "lens\n");
  expect_exit(0, with_fault("crash") + three_cases + " --skips some.txt");
  EXPECT_EQ(statuses_of(results("out")), "Skip Pass Pass");
  expect_exit(0, with_fault("crash") + three_cases + " --flakes some.txt");
  EXPECT_EQ(statuses_of(results("out")), "Pass Flake Pass");
  expect_exit(1, three_cases + " --skips all.txt");
  expect_exit(1, "rainbench bench --suite quick --filter ^lens/ --skips all.txt");
}

TEST_F(Supervisor, FailsACaseThatTheValidationLayerObjectsTo) {
  expect_exit(1, with_fault("misuse") + three_cases + " --validate --fail-fast");
  ASSERT_EQ(statuses_of(results("out")), "Pass Fail");
  EXPECT_TRUE(holds(read("out/results.json"), "initialLayout"));
}

TEST_F(Supervisor, KeepsFinishedCasesAfterCtrlC) {
  EXPECT_TRUE(holds(expect_exit(130, with_fault("interrupt") + three_cases).err, "interrupted"));
  EXPECT_EQ(statuses_of(results("out")), "Pass");
  EXPECT_TRUE(results("out").context.interrupted);
  expect_no_orphan();
}

TEST_F(Supervisor, NeverReplacesAWholeRunByAnUnfinishedOne) {
  expect_exit(0, three_cases);
  const std::string whole = read("out/results.json");

  expect_exit(143, with_fault("terminate") + three_cases);
  EXPECT_EQ(statuses_of(results("out/unfinished-run/results.json")), "Pass");
  expect_no_orphan();

  expect_exit(137, with_fault("kill") + three_cases);
  EXPECT_EQ(statuses_of(results("out/unfinished-run/journal.log")), "Pass");
  expect_no_orphan();
  EXPECT_TRUE(holds(expect_exit(1, "rainbench report out/unfinished-run/journal.log --out recovered").out,
                    "interrupted"));
  EXPECT_TRUE(exists("recovered/report.html"));

  // A limit on the size of files stands in for a full disk.
  EXPECT_TRUE(holds(expect_exit(2, "ulimit -f 8; " + three_cases).err, "cannot write"));
  EXPECT_EQ(run("find out -name '*.part'").out, "");
  EXPECT_EQ(read("out/results.json"), whole);

  expect_exit(0, three_cases);
  EXPECT_FALSE(exists("out/unfinished-run"));
}

TEST_F(Supervisor, ListsRowsThatCrashOrDoNotFitAsUnmeasured) {
  const std::string two_rows =
      "rainbench bench --suite quick --size 13x9,14x9 --format rgba8 --filter '^copy/.*cold' --out out";
  expect_exit(1, with_fault("crash") + two_rows);
  ASSERT_EQ(results("out").unmeasured.size(), 1);
  EXPECT_EQ(results("out").unmeasured[0].status, Status::crash);
  EXPECT_TRUE(holds(results("out").unmeasured[0].driver_output, "faulty driver"));
  EXPECT_TRUE(holds(read("out/junit.xml"), "Reproduce: "));
  expect_exit(1, with_fault("crash") + results("out").unmeasured[0].reproduce);
  EXPECT_EQ(results("out").benchmarks.back().width, 14);

  EXPECT_TRUE(holds(expect_exit(1, with_fault("exhaust") + two_rows).out, "1 row that the flags ask for"));
  ASSERT_EQ(results("out").unmeasured.size(), 1);
  EXPECT_EQ(results("out").unmeasured[0].status, Status::skip);
  EXPECT_TRUE(holds(to_lower(results("out").unmeasured[0].reason), "memory"));

  EXPECT_TRUE(holds(
      to_lower(
          expect_exit(2, with_fault("exhaust") + "rainbench render lens --size 13x9 --output a.png").err),
      "memory"));
  EXPECT_FALSE(exists("a.png"));
}

}  // namespace
}  // namespace rainbench::cli
