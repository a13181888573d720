#include <string>
#include <utility>
#include <vector>

#include "reports/results/file.h"
#include "reports/tests/made_up.h"

namespace rainbench::reports {
namespace {

Results labelled_run(const std::string& label, double refresh, BenchmarkRow row, double budget) {
  row.budget = {budget, row.time_at_most() <= budget};
  Results run = made_up_run({std::move(row)});
  run.context.label = label;
  run.context.refresh = refresh;
  return run;
}

TEST(Budgets, AnswersSurviveTheFileAndLeadTheReports) {
  BenchmarkRow row = made_up_row("frame", 100);
  row.sweep = {{hostile, "7"}};
  row.fit = {"count", FitOutcome::found, "7", "0", "9", false, "", {0, 7}, {50, 100}};
  row.timeline = {2, {20, 30, 100}, 2, {{"lens.wetness", "0.51234567"}}};
  row.sustained = {{300, 600}, {100, 125}, 60, 100, 125, 126};
  Results run = labelled_run(hostile, 100, row, 150);
  run.context.config = run.context.input = hostile;
  const Results read = parse_results(results_json(run));
  for (const std::string& text : {console_summary(read), html_report({read})}) {
    for (const char* part :
         {"The largest count that fits 150 µs is 7", "does not rise steadily", "1.00% of a 100 Hz frame",
          "at 1.00 s, and takes 100 µs", "lens.wetness=0.5123.",
          "100 µs in the first minute and 125 µs in the last (+25.0%)", "80.0% of its highest"})
      EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_THAT(html_report({read}), Not(HasSubstr("<b>")));
  EXPECT_THAT(markdown_summary(read), Not(HasSubstr(hostile)));

  run.benchmarks[0].timeline->peak = 3;
  EXPECT_THAT(refusal([&] { parse_results(results_json(run)); }), HasSubstr("peak among its times"));
}

TEST(Budgets, HoldTheLastMinuteAndTheCostliestFrame) {
  BenchmarkRow row = made_up_row("frame", 100);
  row.timeline = {.fps = 1, .times{110}};
  EXPECT_EQ(row.time_at_most(), 110);
  row.sustained = {.last_high = 126};
  EXPECT_EQ(row.time_at_most(), 126);
}

TEST(Budgets, AFleetShowsEachDeviceAtItsOwnSize) {
  BenchmarkRow wrong = made_up_row("frame", 10, "tuned", 1440);
  wrong.status = Status::fail;
  Results compiled = made_up_run({});
  compiled.context.device.name = "Beta";
  compiled.shaders = {{.name = "lens_tuned", .registers = 40, .spills = 2}};
  // One model under three labels is three machines.
  const std::vector<Results> runs =
      merge_runs({{"a", labelled_run("desk", 100, made_up_row("frame", 829.44), 1000)},
                  {"b", labelled_run("hand", 40, made_up_row("frame", 2500, "tuned", 720), 2000)},
                  {"c", labelled_run("odd", 60, wrong, 1000)},
                  {"d", compiled}});
  const Table table = tables_of(fleet_section(latest_runs(runs))).at(0);
  EXPECT_EQ(table.title, "The rain fits on 1 of 3 devices with a budget");
  const std::string lines = to_csv(table);
  EXPECT_THAT(lines, HasSubstr("fits,\"frame, 3840x2160, rgba16f\",829 µs,1000 µs,100 Hz,8.29%,100 µs,2.00"));
  EXPECT_THAT(lines, HasSubstr("over budget,\"frame, 1280x720, rgba16f\",OVER 2500 µs,2000 µs,40 Hz,10.0%"));
  EXPECT_THAT(lines, HasSubstr("wrong output"));
  EXPECT_THAT(lines, HasSubstr("only compiled,\"1 shader, up to 40 registers, 1 with spills\""));
  EXPECT_EQ(tables_of(devices_section(latest_runs(runs))).at(0).rows.size(), 3U);
  EXPECT_THAT(console_summary(runs), Not(HasSubstr("–")));
  EXPECT_THAT(html_report(runs), HasSubstr(table.title));
}

}  // namespace
}  // namespace rainbench::reports
