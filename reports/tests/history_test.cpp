#include <random>

#include "reports/results/order.h"
#include "reports/tests/made_up.h"

namespace rainbench::reports {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;
using Times = std::vector<double>;

const std::string lens = made_up_row("lens", 1).name;

// Night i is of revision "ri". The copy and a blur stay as they are.
std::vector<Results> nights_of(const Times& times) {
  std::vector<Results> nights;
  for (const double time : times) {
    const std::size_t night = nights.size();
    Context& context =
        nights
            .emplace_back(made_up_run(
                {made_up_row("lens", time), made_up_row("copy", 30), made_up_row("blur", 50)}, {{"a"}}))
            .context;
    context.revision = fmt::format("r{}", night);
    context.date = fmt::format("2026-01-01T{:02}:{:02}:00Z", night / 60, night % 60);
  }
  return nights;
}

Times noisy(std::size_t nights, const std::function<double(double)>& time, unsigned seed = 1) {
  std::mt19937 random(seed);
  Times times;
  while (times.size() < nights)
    times.push_back(time(static_cast<double>(times.size())) *
                    (0.996 + static_cast<double>(random() % 801) * 1e-5));
  return times;
}

// As "step r3 1.12".
std::vector<std::string> moves_in(const std::vector<Results>& nights) {
  return each(data_table(history_of(nights)).rows, [](const std::vector<Cell>& line) {
    return fmt::format("{} {} {:.2f}", line[2].text, line[3].text, std::stod(line[4].text));
  });
}

std::string judged(const std::vector<Results>& nights, const HistoryOptions& options = {}) {
  return verdict_line(history_of(nights, options).verdict);
}

std::string said_of(const std::vector<Results>& nights) { return console_summary(history_of(nights)); }

TEST(History, NamesStepsAtTheirRevisionsAndNothingInNoise) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(moves_in(nights_of(noisy(30, [](double) { return 100; }, seed))), IsEmpty());
    const auto nights = nights_of(noisy(30, [](double night) { return night < 11 ? 100 : 102; }, seed));
    EXPECT_THAT(moves_in(nights), ElementsAre("step r11 1.02"));
    EXPECT_THAT(judged(nights), StartsWith("PASS"));
  }
  EXPECT_THAT(moves_in(nights_of({100, 100, 112, 112})), ElementsAre("step r2 1.12"));
  EXPECT_THAT(moves_in(nights_of({100, 100, 100, 120, 150, 150, 75, 75})),
              ElementsAre("step r3 1.20", "step r4 1.25", "step r6 0.50"));
  EXPECT_THAT(moves_in(nights_of(noisy(600, [](double night) { return night < 500 ? 100 : 103; }))),
              ElementsAre("step r500 1.03"));
}

TEST(History, NamesACreepThroughMissingNightsAndOneOfSmallSteps) {
  auto nights = nights_of(noisy(20, [](double night) { return 100 * std::pow(1.01, night); }));
  nights.erase(nights.begin() + 8, nights.begin() + 10);
  EXPECT_THAT(moves_in(nights), ElementsAre(StartsWith("creep r1 1.2")));
  EXPECT_THAT(judged(nights), StartsWith("FAIL: 1 row slower"));
  nights = nights_of(noisy(200, [](double night) { return 100 + 0.7 * std::floor(night / 20); }));
  EXPECT_THAT(moves_in(nights), ElementsAre(testing::MatchesRegex("creep .* 1.0[67]")));
  EXPECT_THAT(judged(nights), StartsWith("FAIL"));
}

TEST(History, ALevelNeedsTwoRuns) {
  for (const Times& times : {Times{100, 100, 150, 100, 100},
                             {100, 100, 50, 100, 100},
                             {100, 100, 150, 100, 150, 100, 100, 100, 100, 100}}) {
    EXPECT_THAT(moves_in(nights_of(times)), IsEmpty());
    EXPECT_THAT(judged(nights_of(times)), StartsWith("PASS: 3 rows same"));
  }
  for (const Times& times :
       {Times{100, 150}, {100, 100, 150}, {100, 100, 100, 100, 150}, {50, 100, 100, 100}})
    EXPECT_THAT(judged(nights_of(times)), AllOf(StartsWith("PASS"), HasSubstr("1 row unsure")));
  for (const Times& times : {Times{100, 100, 106, 106},
                             {100, 100, 100, 150, 200},
                             {100, 100, 100, 200, 150},
                             {100, 100, 150, 150, 100},
                             {100, 100, 150, 100, 112, 112},
                             {100, 120, 144, 173, 207}})
    EXPECT_THAT(judged(nights_of(times)), StartsWith("FAIL: 1 row slower"));

  auto nights = nights_of({100, 100, 100, 150});
  nights.push_back(nights.back());
  EXPECT_THAT(judged(nights), HasSubstr("unsure")) << "a copy is no second run";
  nights.back().context.date = "2026-02-01T00:00:00Z";
  EXPECT_THAT(judged(nights), StartsWith("FAIL")) << "but another run of the revision is";
  EXPECT_THAT(judged(nights_of({100})), StartsWith("FAIL: no row has two runs"));
}

TEST(History, ScatterAndWideIntervalsAreNoise) {
  Times pool;
  for (const char machine : std::string("aabbbabaaabbababbbaabbaaabab"))
    pool.push_back(machine == 'a' ? 100 : 103);
  EXPECT_THAT(moves_in(nights_of(pool)), IsEmpty());
  auto nights = nights_of({100, 100, 100, 110, 110});
  for (Results& night : nights) night.benchmarks[0].time_high *= 1.3;
  EXPECT_THAT(moves_in(nights), IsEmpty());
  EXPECT_THAT(judged(nights), HasSubstr("could have been missed"));
}

TEST(History, JudgesAgainstTheBestLevelSinceTheAcceptedRevision) {
  auto nights = nights_of({100, 100, 100, 104, 104, 104, 108, 108, 108});
  EXPECT_THAT(judged(nights), StartsWith("FAIL"));
  EXPECT_THAT(judged(nights, {0.1}), StartsWith("PASS"));
  EXPECT_THAT(judged(nights, {.accepted{{"r2"}}}), StartsWith("FAIL"));
  for (const Revision& revision : {Revision{"r3"}, {"r8"}, {"between", "2026-01-01T01:02:30+01:00"}})
    EXPECT_THAT(judged(nights, {.accepted{revision}}), StartsWith("PASS"));
  EXPECT_THAT(refusal([&] { judged(nights, {.accepted{{"r9"}}}); }), HasSubstr("no run is of 'r9'"));
  EXPECT_THAT(refusal([&] { judged(nights, {.accepted{{"r9", "2030-01-01"}}}); }), HasSubstr("is older"));
  nights.back().benchmarks.erase(nights.back().benchmarks.begin());
  EXPECT_THAT(judged(nights), StartsWith("FAIL")) << "leaving the row out mends nothing";
}

TEST(History, NamesWhatElseChanged) {
  const auto after = [](const std::function<void(Results&)>& change) {
    auto nights = nights_of({100, 100, 100, 120, 120, 120});
    std::for_each(nights.begin() + 3, nights.end(), change);
    return said_of(nights);
  };
  const auto named = [](const char* cause, const char* verdict) {
    return AllOf(HasSubstr("A step at r3"), HasSubstr(std::string("Likely cause: ") + cause),
                 HasSubstr(verdict));
  };
  EXPECT_THAT(after([](Results&) {}), Not(HasSubstr("cause")));
  EXPECT_THAT(after([](Results& run) { run.context.device.driver_version = "2"; }),
              named("the driver", "FAIL"));
  EXPECT_THAT(after([](Results& run) { run.context.commit = "other"; }), named("rainbench's build", "FAIL"));
  EXPECT_THAT(after([](Results& run) { run.benchmarks[0].method = 9; }),
              named("the timing method", "PASS: 3"));
  EXPECT_THAT(after([](Results& run) { run.benchmarks[0].parameters["opacity"] = "2"; }),
              named("the parameters", "PASS: 3"));
  auto reading_more = nights_of({100, 100, 100, 120, 120, 120});
  for (Results& night : reading_more) {
    night.benchmarks[0].offered_hash = "all";
    night.benchmarks[0].input_hash = night.benchmarks[0].time > 110 ? "with depth" : "without";
  }
  EXPECT_THAT(said_of(reading_more), AllOf(HasSubstr("FAIL"), Not(HasSubstr("cause"))));
  const auto slow_copy = [](Results& run) { run.benchmarks[1] = made_up_row("copy", 36); };
  EXPECT_THAT(after(slow_copy), Not(HasSubstr("machine")));
  EXPECT_THAT(after([&](Results& run) {
                slow_copy(run);
                run.benchmarks[2] = made_up_row("blur", 60);
              }),
              named("the machine", "FAIL"));
}

TEST(History, OneRunOfAnotherWorkloadRetiresNoStep) {
  // The last nights have these opacities, and the others 1.
  const auto ending_in = [](const Times& times, const std::string& opacities) {
    auto nights = nights_of(times);
    for (std::size_t i = 0; i < opacities.size(); ++i)
      nights[times.size() - opacities.size() + i].benchmarks[0].parameters["opacity"] =
          opacities.substr(i, 1);
    return judged(nights);
  };
  const Times step{100, 100, 100, 120, 120, 120, 120};
  EXPECT_THAT(ending_in(step, "2"), StartsWith("FAIL: 1 row slower"));
  EXPECT_THAT(ending_in(step, "23"), StartsWith("FAIL: 1 row slower"));
  EXPECT_THAT(ending_in(step, "2111112"), StartsWith("FAIL: 1 row slower"));
  EXPECT_THAT(ending_in(step, "22"), StartsWith("PASS: 3 rows same"));
  EXPECT_THAT(ending_in({100, 100, 100, 120}, "2"), AllOf(StartsWith("PASS"), HasSubstr("1 row new")));
}

TEST(History, NamesTheStageThatMovedAsCompareDoes) {
  auto nights = nights_of({100, 100, 120, 120});
  for (Results& night : nights)
    night.benchmarks[0].stages = {{"large", 80}, {"small", night.benchmarks[0].time - 80}};
  for (const std::string& text : {said_of(nights), console_summary(compare(nights[0], nights[3], {}))})
    EXPECT_THAT(text, AllOf(HasSubstr("in the stage small (20.0 µs to 40.0 µs)"), Not(HasSubstr("large"))));
  const Stages before{{"a", 80}, {"b", 20}};
  EXPECT_EQ(moved_stages({before}, {{{"a", 96}, {"b", 24}}}, 1.2), "in all stages alike");
  EXPECT_EQ(moved_stages({before}, {before}, 1.2), "");
  EXPECT_EQ(moved_stages({{}}, {before}, 1.2), "");
}

TEST(History, NamesWhereACaseBeganToFail) {
  auto nights = nights_of({100, 100, 100, 100, 100});
  nights[2].conformance[0].status = nights[3].conformance[0].status = Status::crash;
  EXPECT_THAT(said_of(nights),
              AllOf(testing::ContainsRegex("a +crashed +r2 +r1 +mended at r4"), HasSubstr("PASS: 3")));
  nights[4].conformance[0].status = Status::skip;
  EXPECT_THAT(judged(nights), StartsWith("FAIL: 1 case crashed"));
  EXPECT_THAT(judged(nights, {.accepted{{"r4"}}}), StartsWith("PASS"));

  nights = nights_of({100, 100, 10, 10, 100, 100});
  nights[2].benchmarks[0].status = nights[3].benchmarks[0].status = Status::fail;
  EXPECT_THAT(judged(nights), StartsWith("PASS")) << "a wrong kernel sets no level";
  nights[5].context.interrupted = true;
  EXPECT_EQ(judged(nights), "FAIL: at r5 the run was interrupted");
}

TEST(History, OrdersByTheRevisionsDateAndKeepsDevicesApart) {
  auto nights = nights_of({120, 120, 100, 100});
  nights[0].context.revision_date = "2025-06-01T09:00:00-05:00";
  nights[1].context.revision_date = "2025-06-01T15:00:00Z";
  nights[2].context.revision_date = "2025-06-01T20:00:00+0900";
  nights[3].context.revision = "";
  nights[3].context.date = "2025-06-01T12:00:00Z";
  EXPECT_THAT(moves_in(nights), ElementsAre("step r0 1.20"));
  nights[0].context.device.name = nights[1].context.device.name = "Beta";
  EXPECT_THAT(moves_in(nights), IsEmpty());
  EXPECT_FALSE(instant_of("2025-02-30T00:00:00Z"));
}

TEST(History, JoinsTheShardsOfEachNight) {
  std::vector<ResultsFile> files;
  for (Results night : nights_of({100, 100, 120, 120})) {
    night.context.revision = "";
    night.context.shard = {1, 2};
    files.push_back({"first " + night.context.date, night});
    files.push_back({"second", {night.context, {made_up_row("splash", 9)}, {}, {{"b"}}}});
    files.back().results.context.shard.index = 2;
  }
  EXPECT_THAT(moves_in(whole_runs(files)), ElementsAre("step 2026-01-01T00:02:00Z 1.20"));
  files.erase(files.begin() + 3);
  EXPECT_THAT(refusal([&] { whole_runs(files); }), AllOf(HasSubstr("2/2 is missing"), HasSubstr("00:01:00")));
}

TEST(History, AReportLeadsWithTheChangesAndChartsEveryRow) {
  auto nights = nights_of({100, 100, 120, 120});
  nights[2].context.revision = hostile;
  const std::string html = html_report(nights);
  EXPECT_THAT(html,
              AllOf(HasSubstr("badge pass"), HasSubstr("<nav><a href=\"#changes\">"), Not(HasSubstr("<b>"))));
  EXPECT_EQ(occurrences(html, "aria-label=\"" + lens), 2);
  EXPECT_EQ(occurrences(html, "aria-label=\"" + nights[0].benchmarks[2].name), 1);
}

TEST(Devices, AreRankedByTheRightRowsThatTheyShare) {
  std::vector<Results> runs{
      made_up_run({made_up_row("lens", 400), made_up_row("frame", 900), made_up_row("blur", 1)}),
      made_up_run({made_up_row("lens", 400), made_up_row("frame", 225), made_up_row("blur", 9)})};
  runs[0].benchmarks[2].status = Status::fail;
  runs[1].context.device.name = "Beta";
  const char* const lead = "Beta (discrete GPU) is faster than Alpha (discrete GPU): 2.00 times as fast";
  EXPECT_THAT(markdown_summary(runs), HasSubstr(std::string("failed\n\n### ") + lead));
  EXPECT_THAT(html_report(runs), AllOf(HasSubstr(lead), HasSubstr("<strong>225 µs</strong>")));
  runs[1].benchmarks = {made_up_row("frame", 5, "tuned", 720)};
  EXPECT_THAT(markdown_summary(runs), Not(HasSubstr("is faster")));
}

}  // namespace
}  // namespace rainbench::reports
