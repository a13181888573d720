#include "reports/tests/made_up.h"

namespace rainbench::reports {
namespace {

TEST(Tables, RenderInEachFormat) {
  const Table table{
      "Title", {{"name"}, {"time", Align::right}}, {{"a,b", "5 µs"}, {"c"}, {"d", "12.5 ms"}}, {"note"}};
  EXPECT_EQ(to_console(table), "Title\n  name     time\n  a,b      5 µs\n  c\n  d     12.5 ms\n  note\n");
  EXPECT_EQ(to_csv(table), "name,time\n\"a,b\",5 µs\nc,\nd,12.5 ms\n");
  EXPECT_EQ(
      to_markdown(table),
      "### Title\n\n| name | time |\n| --- | --: |\n| a,b | 5 µs |\n| c |  |\n| d | 12.5 ms |\n\n- note\n\n");
}

TEST(Tables, AndCardsShowTheirTimesInOneUnit) {
  Results run = made_up_run({made_up_row("lens", 20), made_up_row("rain", 5300)});
  run.benchmarks[1].status = Status::fail;
  const Table table = row_table(run);
  for (const std::string& text : {to_console(table), to_markdown(table), to_html(table)})
    EXPECT_THAT(text,
                testing::AllOf(HasSubstr("20.0 µs"), HasSubstr("WRONG 5300 µs"), Not(HasSubstr(" ms"))));
  EXPECT_THAT(to_html(Bars{{{"a", 1, time_cell(251)}, {"b", 2, time_cell(12200)}}}),
              testing::AllOf(HasSubstr(">0.251 ms<"), HasSubstr(">12.2 ms<")));
  const Chart chart{.y = time_axis(Scale::logarithmic), .series = {{.points = {{0, 20}, {1, 5300}}}}};
  EXPECT_THAT(to_html(chart), testing::AllOf(HasSubstr(">10 µs<"), HasSubstr(">10000 µs<")));
}

TEST(Tables, YourPassIsDividedOnlyByTheSameWork) {
  Results run = made_up_run({made_up_row("mine", 70, "own"), made_up_row("lens", 20)});
  run.context.own_passes = {{"mine", "lens", "the derived bounds"}};
  BenchmarkRow& mine = run.benchmarks[0];
  mine.parameters["its_own"] = "3";
  mine.input_hash = "with a depth";
  EXPECT_THAT(to_console(tables_of(own_passes_section(run)).at(0)), HasSubstr("× tuned"));
  mine.conditions = "seed 0, job of another frame";
  EXPECT_THAT(to_console(tables_of(own_passes_section(run)).at(0)), Not(HasSubstr("× tuned")));
  mine.conditions.clear();
  mine.parameters["opacity"] = "0";
  EXPECT_THAT(to_console(tables_of(own_passes_section(run)).at(0)),
              testing::AllOf(Not(HasSubstr("× tuned")), HasSubstr("differ in opacity")));
}

TEST(Tables, TheCsvHoldsPlacementsAnyClockSpeedAndTheMethod) {
  Results run = made_up_run({made_up_row("lens", 70), made_up_row("blur", 30)});
  run.benchmarks[0].placements = 9;
  run.benchmarks[0].clock_speed = 67.5;
  EXPECT_THAT(benchmarks_csv({run}),
              testing::AllOf(HasSubstr(",notes,placements,clock_speed,method,sweep,"),
                             HasSubstr(",9,67.5,1,"), testing::EndsWith(",1,,1,,,60,,,,\n")));
}

TEST(Tables, NoteRowsThatRanAtALowerClockSpeed) {
  const auto marks_at = [](const std::vector<std::optional<double>>& speeds) {
    Results run = made_up_run({});
    for (const std::optional<double>& speed : speeds) {
      run.benchmarks.push_back(made_up_row("pass" + std::to_string(run.benchmarks.size()), 70));
      run.benchmarks.back().clock_speed = speed;
    }
    const Table table = row_table(run);
    std::string marks;
    for (const std::vector<Cell>& line : table.rows) marks += line.back().text == "[1]" ? '*' : '.';
    for (const std::string& text : {to_console(job_table(run)), markdown_summary(run), html_report({run})}) {
      EXPECT_EQ(text.find("clock was below its highest in this run") != std::string::npos,
                marks.find('*') != std::string::npos);
    }
    return marks;
  };
  EXPECT_EQ(marks_at({67.6, 67.1, 67.6}), ".*.");
  EXPECT_EQ(marks_at({67.1, 67.1, 67.6}), "**.");
  EXPECT_EQ(marks_at({67.6, 67.25, 67.6}), "...");
  EXPECT_EQ(marks_at({67.1, 67.12, 67.48, 67.6, 67.63}), "**...") << "a slow reading is the median";
  EXPECT_EQ(marks_at({std::nullopt, 0, 67.6}), "...");
}

TEST(Tables, NoteARowWhoseIntervalIsWideOnEitherSide) {
  const auto is_noted = [](double low, double high) {
    Results run = made_up_run({made_up_row("lens", 100)});
    run.benchmarks[0].time_low = low;
    run.benchmarks[0].time_high = high;
    return occurrences(to_console(row_table(run)) + to_console(job_table(run)), "[1] too noisy") == 2;
  };
  EXPECT_TRUE(is_noted(99, 111));
  EXPECT_TRUE(is_noted(89, 101));
  EXPECT_FALSE(is_noted(91, 109));
}

TEST(Tables, ExplainTheShareOfPeakOnlyIfARowHasOne) {
  Results run = made_up_run({made_up_row("atomics", 100)});
  const auto tables = [&] { return std::vector{to_console(row_table(run)), to_console(job_table(run))}; };
  EXPECT_THAT(tables(), testing::Each(HasSubstr("of peak: ")));
  run.benchmarks[0].floor_share.reset();
  EXPECT_THAT(tables(), testing::Each(Not(HasSubstr("of peak"))));
}

TEST(Tables, GiveAShareOf60HzOnlyToOneFramesWork) {
  Results run = made_up_run({made_up_row("players", 250, "tuned", 0, 16)});
  const auto outputs = [&] { return std::vector{markdown_summary(run), html_report({run})}; };
  run.benchmarks[0].items = 16;
  EXPECT_THAT(outputs(), testing::Each(HasSubstr("1.50%")));
  run.benchmarks[0].items = 1600;
  run.benchmarks[0].item_name = "steps";
  EXPECT_THAT(outputs(), testing::Each(Not(HasSubstr("1.50%"))));
  EXPECT_THAT(html_report({run}), HasSubstr("1600 steps in all"));
}

}  // namespace
}  // namespace rainbench::reports
