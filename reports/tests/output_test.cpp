#include <stb/stb_image_write.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "reports/render/ruler.h"
#include "reports/results/escape.h"
#include "reports/results/file.h"
#include "reports/results/units.h"
#include "reports/run_files.h"
#include "reports/tests/made_up.h"
#include "reports/verdict/compare.h"
#include "support/files.h"

namespace rainbench::reports {
namespace {

// Two sizes and two counts of a pass that is called `name`, as is everything else that can be.
Results run_named(const std::string& name) {
  Results results = made_up_run({}, {{name,
                                      Status::fail,
                                      1,
                                      name,
                                      WorstValue{.stage = name, .share = 3},
                                      {name},
                                      {{name, name}},
                                      {{"wetness", name, {0, 25}, {0, 1}}, {"in_view", name, {0, 9}, {5, 1}}},
                                      name,
                                      name}});
  results.context = {name, name, name, name, name, {name, name, name, name, name}, name};
  for (const std::string& variant : {std::string("tuned"), std::string("plain"), name}) {
    for (const std::uint32_t height : {1080, 2160}) {
      for (const std::uint64_t count : {16, 64}) {
        BenchmarkRow& row =
            results.benchmarks.emplace_back(made_up_row(name, height * 0.1, variant, height, count));
        row.technique = count == 16 ? name : "other";
        row.format = row.message = name;
        row.notes = {name};
      }
    }
  }
  results.benchmarks.push_back(made_up_row("frame", 150));
  results.benchmarks.back().stages = {{name, 150, {{name, 1}}}};
  results.unmeasured = {{name + "a", Status::skip, name}, {name + "b", Status::crash, name}};
  return results;
}

TEST(Text, StaysTextInEveryFormat) {
  const Results run = run_named(hostile);
  const std::vector<Results> fleet{run, run, run_named(hostile + "2")};
  const Comparison comparison = compare(made_up_run({}), run, {.allow_different = true});
  for (const std::string& markup : {html_report({run}), html_report(fleet), junit_xml(run)}) {
    EXPECT_THAT(markup, HasSubstr("=&lt;b&gt;&quot;&amp;|="));
    EXPECT_THAT(markup, Not(testing::AnyOf(HasSubstr("<b>"), HasSubstr("\"&|"), HasSubstr("&amp;lt;"))));
  }
  for (const std::string& markdown :
       {markdown_summary(run), markdown_summary(fleet), markdown_summary(comparison)}) {
    EXPECT_THAT(markdown, HasSubstr(R"(=&lt;b&gt;"&amp;\|=)"));
    EXPECT_THAT(markdown, Not(testing::AnyOf(HasSubstr("<b>"), HasSubstr("\"&amp;|="))));
  }
  for (const std::string& csv : {benchmarks_csv(fleet), to_csv(data_table(comparison))}) {
    EXPECT_THAT(csv, HasSubstr(R"("'=<b>""&|=)"));
    EXPECT_THAT(csv, Not(HasSubstr(",\"=")));
  }
  EXPECT_THAT(console_summary(run), HasSubstr(hostile));
}

TEST(Text, LosesControlCharactersAndInvalidBytes) {
  EXPECT_EQ(printable_line("a\x1b[2J\r\nb\xFF\xC2\x9B é"), "a\uFFFD[2J  b\uFFFD\uFFFD é");
  EXPECT_EQ(escape_markup(std::string("a\0\n\uFFFF", 6)), "a\uFFFD\n\uFFFD");
  EXPECT_EQ(escape_markdown("- [a](b) `c`\n# d"), R"(\- \[a\](b) \`c\` \# d)");
  for (const std::string formula : {"+A1", "-1+2", "@SUM(A1)", " =1"})
    EXPECT_EQ(escape_csv(formula), '\'' + formula);
  EXPECT_EQ(escape_csv("-1.5e3"), "-1.5e3");
}

TEST(Units, KeepThreeDigits) {
  EXPECT_EQ(format_time(35.64), "35.6 µs");
  EXPECT_EQ(format_time(999.7), "1.00 ms");
  EXPECT_EQ(format_time(2e6), "2.00 s");
  EXPECT_EQ(format_number(9.996), "10.0");
  EXPECT_EQ(format_number(0.03561), "0.0356");
  EXPECT_EQ(format_number(0), "0");
  EXPECT_EQ(format_bytes(1536), "1.50 KiB");
  EXPECT_EQ(format_count(1 << 20), "2^20");
}

TEST(Summary, SaysWhySeveralStagesDoNotAddUpToTheFrame) {
  Results results = made_up_run({made_up_row("frame", 250)});
  const auto outputs = [&] {
    return std::vector{console_summary(results), markdown_summary(results), html_report({results})};
  };
  const auto explained = HasSubstr("whose timestamps add to their times");
  results.benchmarks[0].stages = {{"first", 200}, {"second", 60}};
  EXPECT_THAT(outputs(), testing::Each(explained));
  results.benchmarks[0].stages = {{"alone", 250}};
  EXPECT_THAT(outputs(), testing::Each(testing::Not(explained)));
}

TEST(Summary, LeadsWithTheColdTunedFrameAndLabelsSoftware) {
  Results results = made_up_run({made_up_row("frame", 900, "plain"), made_up_row("frame", 700, "tuned", 4320),
                                 made_up_row("frame", 100), made_up_row("frame", 250)});
  results.benchmarks[2].cache = "hot";
  results.benchmarks[3].stages = {{"first_stage", 200}};
  results.context.device.type = "software";
  for (const std::string& text : {console_summary(results), markdown_summary(results)}) {
    EXPECT_THAT(text, HasSubstr("All the rain costs 250 µs ±0.10% a frame, 1.50% of a 60 Hz frame"));
    EXPECT_THAT(text, HasSubstr("200 µs"));
  }
  Results wrong = results;
  wrong.benchmarks[3].status = Status::fail;
  EXPECT_THAT(console_summary(wrong), HasSubstr("); caution: wrong\n"));
  EXPECT_THAT(html_report({results}), HasSubstr("All the rain, ±0.10%</span>\n<strong>250 µs"));
  for (const std::string& text : {console_summary(results), markdown_summary(results), html_report({results}),
                                  junit_xml(results), benchmarks_csv({results})}) {
    EXPECT_THAT(text, HasSubstr("software"));
  }
}

TEST(Summary, SetsModesSideBySideAndMarksFaults) {
  Results results = made_up_run({made_up_row("lens", 300, "plain"), made_up_row("lens", 100)});
  results.benchmarks[0].status = Status::fail;
  results.benchmarks[1].unstable = true;
  results.benchmarks[1].notes = {"split in two"};
  const std::string text = to_console(job_table(results));
  EXPECT_THAT(text, HasSubstr("lens  3840x2160  rgba16f  WRONG 300 µs     ~100 µs  ±0.10%"));
  EXPECT_THAT(text, HasSubstr("[1] split in two"));
}

TEST(Report, ASectionIsWrittenOnceForAllThreeOutputs) {
  const auto table = [](const char* title) { return Table{title, columns({"name"}), {{"cell"}}}; };
  Report report{"rainbench"};
  report.sections = {{"One", "", {card(table("early")), Text{"a caption"}}},
                     {"Two", "", {folded(table("late"), {.folded = true}), card(table("wide"), page_only)}},
                     {"Empty", "", {folded(Table{"bare", columns({"name"})})}}};
  EXPECT_EQ(to_console(report), "late\n  name\n  cell\n\nearly\n  name\n  cell\n\nFAIL: \n");
  EXPECT_THAT(to_markdown(report), testing::ContainsRegex("### early.*<summary>late"));
  EXPECT_THAT(to_markdown(report), Not(testing::AnyOf(HasSubstr("wide"), HasSubstr("a caption"))));
  EXPECT_THAT(to_html(report), testing::ContainsRegex("<h3>early.*a caption.*<summary>late.*<h3>wide"));
  EXPECT_THAT(to_html(report), Not(HasSubstr("Empty")));
}

TEST(Report, DrawsAPassAndATechniqueThatItHasNeverHeardOf) {
  Results results = run_named("hail");
  results.benchmarks.push_back(made_up_row("mist", 50));
  results.benchmarks.back().technique = "mist";
  results.benchmarks.back().format = "hail";
  const std::string html = html_report({results});
  for (const char* chart :
       {"hail: time against pixels", "hail: time against count", "GPU time: time against count",
        "GPU memory: bytes against count", "Wetting: wetness against seconds", "Particles in view"}) {
    EXPECT_THAT(html, HasSubstr(fmt::format("aria-label=\"{}", chart)));
  }
  EXPECT_THAT(html, HasSubstr("line level"));
  EXPECT_THAT(html, HasSubstr("target: 25 s"));
}

TEST(Report, HoldsBillboardsAgainstTheRainInPlaceAndChartsThem) {
  std::vector<BenchmarkRow> rows{made_up_row("rain", 60), made_up_row("rain", 50, "in-place"),
                                 made_up_row("rain", 200, "billboards")};
  rows[0].technique = rows[1].technique = "regions";
  rows[2].technique = "billboards";
  EXPECT_THAT(to_markdown(report_of(made_up_run(rows))),
              testing::ContainsRegex("billboards takes 200 .*, 4.00 times the 50.0 "));
  EXPECT_THAT(html_report({made_up_run(rows)}), HasSubstr("Ways to draw rain"));
  rows.erase(rows.begin() + 1);
  EXPECT_THAT(to_markdown(report_of(made_up_run(rows))), Not(HasSubstr("billboards takes")));
}

TEST(Report, KeepsTheFloorOfRowsInPlaceOutOfTheOthersBand) {
  const auto band = [](double share_in_place) {
    std::vector<BenchmarkRow> rows(3, made_up_row("hail", 100));
    rows[1].width = rows[2].width = 2 * rows[0].width;
    rows[2].variant = "in-place";
    rows[2].floor_share = share_in_place;
    const std::string html = html_report({made_up_run(rows)});
    const std::string rest = html.substr(html.find("<path class=\"line band"));
    return rest.substr(0, rest.find('>'));
  };
  EXPECT_EQ(band(0.01), band(0.9));
}

TEST(Report, SurvivesTheSmallestAndLargestTimes) {
  for (const double time : {1e-320, 1e308}) {
    std::vector<BenchmarkRow> rows{made_up_row("hail", time), made_up_row("mist", time)};
    for (BenchmarkRow& row : rows) row.technique = row.pass;
    EXPECT_THAT(html_report({made_up_run(rows)}), HasSubstr("Ways to draw rain"));
  }
}

TEST(Report, OnlyTheSameWorkMendsAFailure) {
  std::vector<Results> runs(3, made_up_run({made_up_row("lens", 100)}));
  runs[0].benchmarks[0].input_hash = "other";
  runs[1].benchmarks[0] = made_up_row("lens", 120);

  runs[1].benchmarks[0].status = Status::fail;
  EXPECT_TRUE(fleet_verdict(runs).passed()) << "an old failure has been mended";
  runs[0].benchmarks[0].status = Status::fail;
  EXPECT_FALSE(fleet_verdict(runs).passed()) << "but not by other work";
  runs[0].context.device.name = "Beta";
  EXPECT_EQ(fleet_verdict(runs).reason, "1 of 2 devices failed");
  EXPECT_THAT(console_summary(runs), HasSubstr("Devices side by side"));
}

TEST(Report, ShowsNoTrendWithoutTimes) {
  const std::vector<Results> runs(2, made_up_run({}, {{"a"}}));
  for (const std::string& text : {console_summary(runs), markdown_summary(runs), html_report(runs)})
    EXPECT_THAT(text, testing::AllOf(HasSubstr("Runs"), Not(HasSubstr("Trend"))));
}

TEST(Report, NamesTheShadersWithTheBuild) {
  std::vector<Results> runs(2, made_up_run({made_up_row("lens", 100)}));
  runs[0].context.shader_hash = "5a5a0000";
  runs[1].context.shader_hash = "6b6b0000";
  for (const std::string& text :
       {console_summary(runs[0]), markdown_summary(runs[0]), html_report({runs[0]}), benchmarks_csv(runs),
        to_console(tables_of(runs_section(history_of(runs))).at(0))}) {
    EXPECT_THAT(text, HasSubstr("5a5a0000"));
  }
}

TEST(Report, SaysOnceThatPicturesAreMissing) {
  Results results = made_up_run({}, {{"a", Status::fail}});
  results.conformance[0].pictures = {{"error", "error.png"}};
  results.pictures = {{"blur", "blur.png"}, {"frame", "frame.png"}};
  const std::string html = html_report({results});
  EXPECT_EQ(occurrences(html, "Not found"), 1);
  EXPECT_THAT(html, HasSubstr("beside the results file: 3 pictures."));
  EXPECT_THAT(html, Not(testing::AnyOf(HasSubstr(".png"), HasSubstr("Click one"), HasSubstr("Magenta"))));
}

TEST(Report, PrintsTheDriversWholeNumbersInFull) {
  Results results = made_up_run({made_up_row("lens", 100)});
  results.benchmarks[0].stages = {{"blur", 50, {{"Memory", 68719476736.0}, {"Occupancy", 0.75}}}};
  EXPECT_THAT(html_report({results}), testing::AllOf(HasSubstr("Memory 68719476736, Occupancy 0.75"),
                                                     HasSubstr("as the driver reports it")));
}

TEST(Report, AxesHoldTheirValuesWhateverTheyAre) {
  const std::vector<std::vector<double>> sets{{1},     {0},          {1, 1},       {0, 1}, {10, 100},
                                              {-3, 7}, {1e-8, 1e17}, {35.6, 35.7}, {1e17}};
  for (const Scale scale : {Scale::from_zero, Scale::zoomed, Scale::logarithmic}) {
    for (const std::vector<double>& values : sets) {
      const Axis axis{"", scale};
      if (!can_show(axis, values[0])) continue;
      const Ruler ruler(axis, values);
      EXPECT_THAT(ruler.ticks().size(), testing::AllOf(testing::Ge(2), testing::Le(10)));
      for (const double value : values) EXPECT_NEAR(ruler.place(value), 0.5, 0.5001) << value;
    }
  }
  EXPECT_EQ(to_html(Chart{.series = {{.points = {{0, std::nan("")}, {HUGE_VAL, 1}}}}}), "");
}

class Folder : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(name_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(name_); }
  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return std::filesystem::path(name_) / name;
  }

 private:
  std::string name_ = testing::TempDir() + "rainbench-test-XXXXXX";
};

TEST_F(Folder, OnlyPngsInsideItAreEmbeddedOrCopied) {
  const std::string png = "\x89PNG\r\n\x1a\n";
  write_file(path("run/good.png"), png);
  const std::array<unsigned char, 3> red{255, 0, 0};
  ASSERT_NE(stbi_write_png(path("run/whole.png").c_str(), 1, 1, 3, red.data(), 3), 0);
  write_file(path("run/text.png"), "private");
  write_file(path("run2/outside.png"), png);
  std::filesystem::create_symlink(path("run2/outside.png"), path("run/link.png"));
  Results results = made_up_run({}, {{"a"}});
  results.conformance[0].status = Status::fail;
  results.conformance[0].pictures = {{"error", "good.png"}};
  results.pictures = {{"whole", "whole.png"}, {"a", "good.png"},
                      {"b", "text.png"},      {"c", "../run2/outside.png"},
                      {"d", "link.png"},      {"e", path("run2/outside.png")},
                      {"f", "gone.png"},      {"g", "."}};
  write_run_files(path("run"), results);
  write_merged_run(path("merged"), read_results(path("run/results.json")));

  const std::string html = read_file(path("run/report.html"), max_results_bytes);
  EXPECT_EQ(occurrences(html, "<img "), 2);
  EXPECT_THAT(html, HasSubstr("data:image/jpeg;base64,/9j/"));
  EXPECT_THAT(html, HasSubstr("good.png is not shown: it is damaged"));
  EXPECT_THAT(html, HasSubstr("base64,iVBORw0KGgo=\""));
  EXPECT_EQ(occurrences(html, "outside the results folder"), 3);
  EXPECT_THAT(html, HasSubstr("Not found beside the results file: 1 picture."));
  EXPECT_EQ(occurrences(html_report({read_results(path("merged/results.json"))}), "<img "), 2);
}

TEST_F(Folder, ResultsReadTheSameWithAByteOrderMarkAndCrlf) {
  const std::string json = results_json(made_up_run({made_up_row("lens", 80)}));
  std::string saved = "\xEF\xBB\xBF\r\n";
  for (const char letter : json) saved += letter == '\n' ? "\r\n\r\n" : std::string(1, letter);
  write_file(path("saved.json"), saved);
  EXPECT_EQ(results_json(read_results(path("saved.json"))), json);

  std::string wide = "\xFF\xFE";
  for (const char letter : json) wide += {letter, '\0'};
  write_file(path("wide.json"), wide);
  EXPECT_THAT(refusal([&] { read_results(path("wide.json")); }),
              HasSubstr("wide.json': it is not UTF-8 text"));

  write_file(path("cut.json"), json.substr(0, 100));
  EXPECT_THAT(refusal([&] { read_results(path("cut.json")); }), HasSubstr("cut.json"));
  std::filesystem::resize_file(path("cut.json"), max_results_bytes + 1);
  EXPECT_THAT(refusal([&] { read_results(path("cut.json")); }), HasSubstr("over the limit"));
}

}  // namespace
}  // namespace rainbench::reports
