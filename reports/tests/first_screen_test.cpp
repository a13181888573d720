#include "reports/tests/made_up.h"
#include "support/text.h"

namespace rainbench::reports {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

std::string first_screen(const Results& run) { return to_first_screen(report_of(run)); }

// Ten passes at five sizes, each with two stages.
Results wide_run() {
  Results run = made_up_run({}, {{"lens/a"}, {"lens/b", Status::skip, 0, "it is too large"}});
  for (const std::string& pass : split("copy blur lens splash rain snow sheets emitter hail frame", ' ')) {
    for (const std::uint32_t height : {720, 1080, 1440, 2160, 4320}) {
      run.benchmarks.push_back(made_up_row(pass, height / 10.0, "tuned", height));
      run.benchmarks.back().stages = {{"early", 12.5}, {"late", 30}};
    }
  }
  run.context.left_out =
      "So much was left out of this suite, for one reason or another, that no line of a screen, however "
      "wide, holds it.";
  return run;
}

void expect_one_screen(const std::string& text) {
  EXPECT_LE(occurrences(text, "\n"), 32) << text;
  for (const std::string& line : split(text, '\n')) EXPECT_LE(line.size(), 100) << line;
}

TEST(FirstScreen, OfAWideRunHasTheVerdictTheCostAndTheFailures) {
  Results run = wide_run();
  std::string text = first_screen(run);
  expect_one_screen(text);
  EXPECT_THAT(text, ContainsRegex(
                        "^rainbench PASS on Alpha.*costs 216 µs.*hail +216 µs.*--tables.*\nPASS: [^\n]*\n$"));
  EXPECT_THAT(text, Not(HasSubstr("1280x720")));
  EXPECT_THAT(console_summary(run),
              AllOf(HasSubstr("1280x720"), HasSubstr("too large"), Not(HasSubstr("--tables"))));

  run.conformance[1].requested = true;
  EXPECT_THAT(first_screen(run), HasSubstr("too large")) << "that skip fails the run";
  for (int i = 0; i < 40; ++i)
    run.conformance.push_back({fmt::format("lens/{:0>40}", i), Status::fail, 0, std::string(80, 'x')});
  text = first_screen(run);
  expect_one_screen(text);
  EXPECT_THAT(text, ContainsRegex("^rainbench FAIL.*Fail +lens/0+\n +x+\n.*And 35 more.*costs 216 µs"));
}

TEST(FirstScreen, BreaksALongFailureAfterItsPunctuation) {
  const std::string start =
      "12060 of 12060 values out of bounds; worst in lens at (0, 0) channel 0: 0.34 for 0.32,";
  const std::string end = "16777216 ULP off, where it must be exact";
  const std::string text = first_screen(made_up_run({}, {{"lens/a", Status::fail, 0, start + " " + end}}));
  expect_one_screen(text);
  EXPECT_THAT(text, HasSubstr(fmt::format("lens/a\n    {}\n    {}\n", start, end)));
}

TEST(FirstScreen, OfANarrowRunHasEveryRowAndTheStagesOfAFew) {
  Results run = wide_run();
  run.benchmarks[0].sweep = run.benchmarks[10].sweep = {{"edge", "2"}};
  EXPECT_THAT(first_screen(run), AllOf(HasSubstr("edge=2"), HasSubstr("1280x720")));
  run.benchmarks = {run.benchmarks[5], run.benchmarks[6]};
  for (const std::string& text : {first_screen(run), markdown_summary(run)})
    EXPECT_THAT(text,
                ContainsRegex("72.0 µs.*108 µs.*blur/tuned/1080/0[ |]+early[ |]+12.5 µs.*late[ |]+30.0 µs"));
  const std::string csv = benchmarks_csv({run, run});
  EXPECT_EQ(occurrences(csv, ",stages_us\n"), 1);
  EXPECT_EQ(occurrences(csv, "early=12.5; late=30"), 4);
}

TEST(FirstScreen, AndTheReportGiveTheUsualFrameOfTheSameJob) {
  Results run = wide_run();
  const auto outputs = [&] {
    return std::vector{first_screen(run), markdown_summary(run), html_report({run})};
  };
  for (const std::uint32_t height : {1080, 2160}) {
    EXPECT_THAT(outputs(), testing::Each(Not(HasSubstr("splash idle"))));
    BenchmarkRow& usual = run.benchmarks.emplace_back(made_up_row("frame", height / 20.0, "tuned", height));
    usual.name += usual.label = "usual";
  }
  EXPECT_THAT(first_screen(run), ContainsRegex("costs 216 µs.*splash idle, costs 108 µs ±0.10%, 0.648% of"));
  EXPECT_THAT(html_report({run}), HasSubstr("Usual frame, ±0.10%</span>\n<strong>108 µs"));
  run.benchmarks.back().status = Status::fail;
  EXPECT_THAT(outputs(), testing::Each(HasSubstr("0.648% of a 60 Hz frame; caution: wrong")));
}

}  // namespace
}  // namespace rainbench::reports
