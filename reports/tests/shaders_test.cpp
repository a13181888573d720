#include "reports/results/figures.h"
#include "reports/results/file.h"
#include "reports/tests/made_up.h"

namespace rainbench::reports {
namespace {

const CompiledShader compiled_lens{"lens", {{"Code size", 9}}, 500, 40, 0, 16};

Results compiled_run(std::vector<CompiledShader> shaders, const std::string& device = "Alpha") {
  Results results = made_up_run({});
  results.context.suite.clear();
  results.context.device.name = device;
  results.shaders = std::move(shaders);
  return results;
}

Results lens_with(std::optional<std::uint64_t> CompiledShader::* figure, std::optional<std::uint64_t> value) {
  Results results = compiled_run({compiled_lens});
  results.shaders[0].*figure = value;
  return results;
}

std::string against_lens(const Results& next, double threshold = default_threshold) {
  return verdict_line(compare(compiled_run({compiled_lens}), next, {threshold}).verdict);
}

TEST(Shaders, HaveOnlyTheFiguresThatTheirDriverIsKnownToGive) {
  const CompiledShader told{"lens", {{"Instructions", 487}, {"Spilled VGPRs", 2}, {"Spilled SGPRs", 3}}};
  const CompiledShader amd = with_figures(told, "radv");
  EXPECT_EQ(amd.instructions, 487);
  EXPECT_EQ(amd.spills, 5);
  EXPECT_EQ(amd.registers, std::nullopt);
  EXPECT_EQ(with_figures(told, "Acme").instructions, std::nullopt);
  EXPECT_EQ(with_figures({"lens", {{"Instructions", -1}}}, "radv").instructions, std::nullopt);
}

TEST(Shaders, KeepAnAbsentFigureAbsentInTheFile) {
  const std::string json = results_json(lens_with(&CompiledShader::registers, std::nullopt));
  EXPECT_THAT(json, Not(HasSubstr("registers")));
  EXPECT_EQ(results_json(parse_results(json)), json);
}

TEST(Shaders, FailOnGrowthPastTheThreshold) {
  EXPECT_EQ(against_lens(compiled_run({compiled_lens})), "PASS: 1 shader same; nothing was timed");
  EXPECT_EQ(against_lens(lens_with(&CompiledShader::instructions, 550)), "FAIL: 1 shader worse");
  EXPECT_THAT(against_lens(lens_with(&CompiledShader::instructions, 525)), HasSubstr("PASS: 1 shader same"));
  EXPECT_THAT(against_lens(lens_with(&CompiledShader::instructions, 550), 0.2), HasSubstr("PASS"));
  EXPECT_THAT(against_lens(lens_with(&CompiledShader::instructions, 400)),
              HasSubstr("PASS: 1 shader better"));
  EXPECT_EQ(against_lens(lens_with(&CompiledShader::registers, 48)), "FAIL: 1 shader worse");
  EXPECT_EQ(against_lens(lens_with(&CompiledShader::occupancy, 8)), "FAIL: 1 shader worse");
  EXPECT_THAT(against_lens(lens_with(&CompiledShader::occupancy, 32)), HasSubstr("PASS: 1 shader better"));
}

TEST(Shaders, FailOnANewSpillAtAnyThreshold) {
  EXPECT_EQ(against_lens(lens_with(&CompiledShader::spills, 1), 10), "FAIL: 1 shader spilling");
  EXPECT_EQ(against_lens(compiled_run({compiled_lens, {.name = "more", .spills = 1}})),
            "FAIL: 1 shader spilling");
  const Results spilling = lens_with(&CompiledShader::spills, 4);
  EXPECT_TRUE(compare(spilling, spilling, {}).verdict.passed());
}

TEST(Shaders, FailWhereTheyOrTheirFiguresAreMissing) {
  for (const Results& next :
       {compiled_run({{"other", {}, 1}}), compiled_run({{.name = "lens", .skipped = "big"}}),
        lens_with(&CompiledShader::spills, std::nullopt), made_up_run({made_up_row("lens", 9)})})
    EXPECT_EQ(against_lens(next), "FAIL: 1 shader missing");
  const Results bare = compiled_run({{"lens", {{"Code size", 9}}}});
  EXPECT_FALSE(compare(bare, bare, {}).verdict.passed());
  EXPECT_THAT(refusal([] { against_lens(compiled_run({compiled_lens, compiled_lens})); }),
              HasSubstr("two shaders"));
}

TEST(Shaders, SayWhatMovedInEveryOutput) {
  const Comparison comparison =
      compare(compiled_run({compiled_lens}), lens_with(&CompiledShader::instructions, 550), {});
  for (const std::string& text :
       {console_summary(comparison), markdown_summary(comparison), to_csv(data_table(comparison))})
    EXPECT_THAT(text, HasSubstr("instructions 500 to 550"));
}

TEST(Shaders, StandSideBySideAndAreNeverSaidToPass) {
  const std::vector runs{compiled_run({compiled_lens}), compiled_run({{"lens", {}, 777}}, hostile)};
  const std::vector<Table> tables = tables_of(compilers_section(runs));
  EXPECT_EQ(tables.at(0).rows.at(0).at(1).text, "777");
  EXPECT_EQ(tables.at(1).columns.size(), 2);
  for (const std::vector<Results>& some : {runs, {runs[0]}}) {
    EXPECT_TRUE(fleet_verdict(some).passed());
    for (const std::string& text : {console_summary(some), markdown_summary(some), html_report(some)}) {
      EXPECT_THAT(text, HasSubstr("nothing was run or judged"));
      EXPECT_THAT(text, Not(HasSubstr("PASS")));
    }
  }
  EXPECT_THAT(html_report(runs), Not(HasSubstr("<b>")));
  EXPECT_FALSE(verdict_of(compiled_run({{.name = "lens", .skipped = "big"}})).passed());
}

TEST(Shaders, JoinARunOfTheirBuildAndHideNoFailure) {
  const ResultsFile ran{"ran", made_up_run({}, {{"lens/case", Status::fail}})};
  ResultsFile compiled{"compiled", compiled_run({compiled_lens})};
  for (const auto& files : {std::vector{ran, compiled}, std::vector{compiled, ran}}) {
    const std::vector<Results> runs = merge_runs(files);
    ASSERT_EQ(runs.size(), 1);
    EXPECT_EQ(runs[0].shaders.size(), 1);
    EXPECT_EQ(runs[0].context.suite, "full");
    EXPECT_FALSE(fleet_verdict(runs).passed());
  }
  compiled.results.context.commit = "later";
  EXPECT_FALSE(fleet_verdict(merge_runs({ran, compiled})).passed());
}

}  // namespace
}  // namespace rainbench::reports
