#include <cmath>
#include <limits>

#include "reports/results/file.h"
#include "reports/results/status.h"
#include "reports/tests/made_up.h"
#include "reports/verdict/merge.h"
#include "reports/verdict/verdict.h"

namespace rainbench::reports {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::string lens_json() { return results_json(made_up_run({made_up_row("lens", 80)}, {{"lens/a"}})); }

std::string edited_json(const std::string& from, const std::string& to) {
  std::string json = lens_json();
  return json.replace(json.find(from), from.size(), to);
}

std::string parse_refusal(const std::string& json) {
  return refusal([&] { parse_results(json); });
}

TEST(ResultsFile, KeepsEveryValueExactly) {
  BenchmarkRow row = made_up_row("lens", 1.0 / 3);
  row.stages = {{"blur", 0.1, {{"registers", 32}}}};
  row.budget = Budget{500, false};
  row.placements = 9;
  row.clock_speed = 67.5;
  row.technique = hostile;
  row.items = std::numeric_limits<std::uint64_t>::max();
  Results results = made_up_run(
      {row},
      {{.name = "lens/a", .status = Status::expected_fail, .curves = {{"wetness", "up", {0, 1}, {0, 0.5}}}}});
  results.unmeasured = {{"rain", Status::timeout, "hung"}};
  results.pictures = {{"lens", "lens.png"}};

  const Results read = parse_results(results_json(results));
  EXPECT_EQ(results_json(read), results_json(results));
  EXPECT_EQ(read.benchmarks.at(0).samples, row.samples);
  EXPECT_EQ(read.benchmarks.at(0).items, row.items);
  EXPECT_EQ(read.benchmarks.at(0).placements, 9U);
  EXPECT_EQ(read.benchmarks.at(0).clock_speed, 67.5);
  EXPECT_EQ(read.benchmarks.at(0).technique, hostile);
  EXPECT_EQ(read.benchmarks.at(0).stages.at(0).statistics.at("registers"), 32);
  EXPECT_FALSE(read.benchmarks.at(0).budget->met);
  EXPECT_EQ(read.conformance.at(0).status, Status::expected_fail);
}

TEST(ResultsFile, ARecordIsOneLineOfStrictJson) {
  const CaseResult result{
      .name = "a",
      .message = "two\nlines \xFF\xC3",
      .worst = WorstValue{.expected = -std::nan(""), .actual = -infinity, .share = infinity}};
  const std::string line = encode(result);
  EXPECT_THAT(line, Not(HasSubstr("\n")));
  const auto read = decode<CaseResult>(line);
  EXPECT_EQ(read.message, "two\nlines \uFFFD\uFFFD");
  EXPECT_TRUE(std::isnan(read.worst->expected));
  EXPECT_EQ(read.worst->actual, -infinity);
  EXPECT_EQ(read.worst->share, infinity);
}

TEST(ResultsFile, ARowWithoutAFiniteTimeIsStoredAsAFailure) {
  const Results read = parse_results(results_json(made_up_run({made_up_row("lens", std::nan(""))})));
  EXPECT_TRUE(read.benchmarks.empty());
  EXPECT_EQ(read.unmeasured.at(0).status, Status::fail);
}

TEST(ResultsFile, TimesAreReadInTheirUnit) {
  const BenchmarkRow row = parse_results(edited_json(R"("us")", R"("ms")")).benchmarks.at(0);
  EXPECT_EQ(row.time, 80'000);
  EXPECT_EQ(row.samples.at(0), 80'000);
  EXPECT_THAT(parse_refusal(edited_json(R"("us")", R"("min")")), HasSubstr("time_unit"));
}

TEST(ResultsFile, DamageIsRefusedByName) {
  EXPECT_THAT(parse_refusal(edited_json(R"("format_version":1)", R"("format_version":2)")),
              HasSubstr("2 is newer"));
  EXPECT_THAT(parse_refusal(edited_json(R"("real_time":80.0)", R"("real_time":null)")),
              HasSubstr("'benchmarks[0].real_time' must be a number"));
  EXPECT_THAT(parse_refusal(edited_json(R"("samples")", R"("x")")),
              HasSubstr("'benchmarks[0].samples' is missing"));
  EXPECT_THAT(parse_refusal(edited_json(R"("width":3840)", R"("width":4294967296)")), HasSubstr("width"));
  EXPECT_THAT(parse_refusal(edited_json(R"("index":1)", R"("index":3)")), HasSubstr("context.shard"));
  EXPECT_THAT(parse_refusal(edited_json("Pass", "Passed")), HasSubstr("did you mean 'Pass'"));
  EXPECT_THAT(parse_refusal(edited_json("80.0", "NaN")), HasSubstr("not JSON"));
  EXPECT_THAT(parse_refusal(edited_json("80.0", "1e999")), HasSubstr("not JSON"));
  EXPECT_THAT(parse_refusal(R"({"context": {}, "benchmarks": []})"), HasSubstr("format_version"));
  EXPECT_THAT(parse_refusal("[]"), HasSubstr("format_version"));
  EXPECT_THAT(parse_refusal(" \r\n"), HasSubstr("empty"));
}

TEST(ResultsFile, EveryTruncationIsRefused) {
  const std::string json = lens_json();
  for (std::size_t size = 0; size + 1 < json.size(); ++size)
    EXPECT_THROW(parse_results(json.substr(0, size)), InputError) << size;
}

TEST(ResultsFile, LimitsApplyBeforeParsingAndNotInsideStrings) {
  EXPECT_THAT(parse_refusal(std::string(1'000'000, '[')), HasSubstr("nested deeper"));
  EXPECT_THAT(parse_refusal(std::string(max_results_values + 1, ',')), HasSubstr("values"));
  const Picture picture{"\\\"" + std::string(100, '['), "a.png"};
  EXPECT_EQ(decode<Picture>(encode(picture)).title, picture.title);
}

TEST(RunVerdict, FollowsTheStatuses) {
  for (const char* name :
       {"Pass", "Skip", "Flake", "ExpectedFail", "Fail", "Crash", "Timeout", "UnexpectedPass"}) {
    const Status status = parse_status(name);
    EXPECT_EQ(status_name(status), name);
    const bool passes = status == Status::pass || status == Status::skip || status == Status::flake ||
                        status == Status::expected_fail;
    Results results = made_up_run({made_up_row("lens", 80)}, {{"a", status}});
    EXPECT_EQ(verdict_of(results).passed(), passes) << name;
    results.conformance.clear();
    results.unmeasured = {{"b", status}};
    EXPECT_EQ(verdict_of(results).passed(), passes) << name;
    results.unmeasured.clear();
    results.benchmarks[0].status = status;
    EXPECT_EQ(verdict_of(results).passed(), passes) << name;
  }
}

TEST(RunVerdict, AnIncompleteOrUntimedRunFailsInJunitToo) {
  Results interrupted = made_up_run({made_up_row("lens", 80)});
  Results over = interrupted;
  Results unsampled = interrupted;
  interrupted.context.interrupted = true;
  over.benchmarks[0].budget = Budget{50, false};
  unsampled.benchmarks[0].samples.clear();
  const std::vector<std::pair<Results, std::string>> runs{
      {interrupted, "interrupted"},
      {over, "over budget"},
      {unsampled, "valid time"},
      {made_up_run({made_up_row("lens", 0)}), "valid time"},
      {made_up_run({}), "nothing was selected"},
      {made_up_run({}, {{"a", Status::skip}}), "everything was skipped"}};
  for (const auto& [results, reason] : runs) {
    EXPECT_THAT(verdict_line(verdict_of(results)),
                testing::AllOf(testing::StartsWith("FAIL"), HasSubstr(reason)));
    EXPECT_EQ(occurrences(junit_xml(results), "<failure "), 1) << reason;
  }
  EXPECT_THAT(junit_xml(made_up_run({made_up_row("lens", 80)}, {{"a"}})), Not(HasSubstr("<failure")));
}

ResultsFile shard_file(std::uint32_t index, std::uint32_t count) {
  const std::string name = fmt::format("part{}", index);
  Results results = made_up_run({made_up_row("copy", 30), made_up_row(name, 80)}, {{name}});
  results.context.shard = {index, count};
  results.pictures = {{"lens", "lens.png"}};
  return {name + ".json", results};
}

std::string merge_refusal(const std::vector<ResultsFile>& files) {
  return refusal([&] { merge_runs(files); });
}

TEST(Merge, JoinsShardsAndKeepsWhatTheyShareOnce) {
  const std::vector<Results> runs = merge_runs({shard_file(2, 2), shard_file(1, 2)});
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0].context.shard.count, 1);
  EXPECT_EQ(runs[0].benchmarks.size(), 3);
  EXPECT_EQ(runs[0].conformance.size(), 2);
  EXPECT_EQ(runs[0].pictures.size(), 1);
}

TEST(Merge, LosesNoFailure) {
  ResultsFile second = shard_file(2, 2);
  second.results.benchmarks[0].status = Status::fail;
  EXPECT_FALSE(verdict_of(merge_runs({shard_file(1, 2), second}).at(0)).passed());
  second = shard_file(2, 2);
  second.results.context.interrupted = true;
  EXPECT_FALSE(verdict_of(merge_runs({shard_file(1, 2), second}).at(0)).passed());
}

TEST(Merge, RefusesShardsThatAreMissingRepeatedOrForeign) {
  EXPECT_THAT(merge_refusal({shard_file(1, 3), shard_file(3, 3)}), HasSubstr("shard 2/3 is missing"));
  EXPECT_THAT(merge_refusal({shard_file(1, 2)}), HasSubstr("shard 2/2 is missing"));
  EXPECT_THAT(merge_refusal({shard_file(1, 2), shard_file(1, 2)}), HasSubstr("given twice"));
  ResultsFile other = shard_file(2, 2);
  other.results.context.commit = "other";
  EXPECT_THAT(merge_refusal({shard_file(1, 2), other}), HasSubstr("is missing"));
  other = shard_file(2, 2);
  other.results.benchmarks[0].input_hash = "other";
  EXPECT_THAT(merge_refusal({shard_file(1, 2), other}), HasSubstr("inputs differ"));
  other = shard_file(2, 2);
  other.results.conformance[0].name = "part1";
  EXPECT_THAT(merge_refusal({shard_file(1, 2), other}), HasSubstr("repeats part1"));
}

TEST(Merge, APictureMayGoWrongInEveryShardAndIsMendedByALaterOne) {
  std::vector<ResultsFile> files{shard_file(1, 2), shard_file(2, 2)};
  for (ResultsFile& file : files) file.results.conformance.push_back({"lens/picture", Status::crash});
  const Results crashed = merge_runs(files).at(0);
  EXPECT_FALSE(verdict_of(crashed).passed());

  Results later = made_up_run({}, {{"other"}});
  later.context.date = "2027-01-01T00:00:00Z";
  later.pictures.push_back({"lens"});
  EXPECT_TRUE(verdict_of(merge_runs({{"crashed", crashed}, {"later", later}}).at(0)).passed());
}

TEST(Merge, IsValidatedOnlyIfEveryPartIs) {
  std::vector<ResultsFile> shards{shard_file(1, 2), shard_file(2, 2)};
  shards[1].results.context.validated = true;
  EXPECT_THAT(merge_refusal(shards), HasSubstr("only one of them is validated"));
  for (ResultsFile& file : shards) file.results.context.shard = {};
  EXPECT_FALSE(merge_runs(shards).at(0).context.validated);
  EXPECT_FALSE(merge_runs({shards[1], shards[0]}).at(0).context.validated);
  shards[0].results.context.validated = true;
  EXPECT_TRUE(merge_runs(shards).at(0).context.validated);
}

TEST(Merge, AShardLeavesTheUsersShadersToTheWhole) {
  std::vector<ResultsFile> shards{shard_file(1, 2), shard_file(2, 2)};
  for (ResultsFile& file : shards) {
    file.results.context.open = {replacement_entry("lens_tuned")};
    settle(file.results);
    file.results = parse_results(results_json(file.results));
    EXPECT_TRUE(verdict_of(file.results).passed());
  }
  EXPECT_EQ(verdict_line(fleet_verdict(merge_runs(shards))),
            "FAIL: lens_tuned never ran in a judged case or row");
  shards[1].results.conformance[0].evidence.replacements = {"lens_tuned"};
  EXPECT_TRUE(fleet_verdict(merge_runs(shards)).passed());
  EXPECT_TRUE(merge_runs(shards).at(0).context.open.empty());
}

TEST(Merge, AFailureStandsUntilTheSameWorkOrAChangedShaderPasses) {
  Results failed = made_up_run({}, {{"mine/a", Status::fail}});
  failed.context.date = "2025-01-01T00:00:00Z";
  failed.context.own_passes = {{.name = "mine", .shaders = "1"}};
  const auto passes_after = [&](const std::string& name, const std::function<void(Context&)>& change) {
    Results later = made_up_run({}, {{name}});
    later.context.own_passes = failed.context.own_passes;
    change(later.context);
    return fleet_verdict(merge_runs({{"failed", failed}, {"later", later}})).passed();
  };
  const auto another_pass = [](Context& context) { context.shader_hash = "other"; };
  EXPECT_FALSE(passes_after("theirs/a", another_pass));
  EXPECT_TRUE(passes_after("mine/a", another_pass));
  for (const char* name : {"theirs/a", "mine/a"})
    EXPECT_FALSE(passes_after(name, [](Context& context) { context.tuning = "lens_tuned 8x8"; })) << name;
  EXPECT_FALSE(passes_after("mine/a", [&](Context& context) {
    another_pass(context);
    context.own_passes[0].bar = "a looser one";
  }));
  const auto reseeded = [&](Context& context) {
    another_pass(context);
    context.seed = 1;
  };
  EXPECT_FALSE(passes_after("mine/a", reseeded));
  EXPECT_TRUE(passes_after("mine/a", [&](Context& context) {
    reseeded(context);
    context.own_passes[0].shaders = "2";
  }));
}

TEST(Merge, ASecondFailureDoesNotAnswerTheFirst) {
  std::vector<ResultsFile> files;
  for (const auto& [seed, status] : {std::pair(1U, Status::fail), {2, Status::fail}, {2, Status::pass}}) {
    files.push_back({"run", made_up_run({}, {{"a", status}})});
    files.back().results.context.seed = seed;
  }
  EXPECT_FALSE(fleet_verdict(merge_runs(files)).passed());
}

TEST(ResultsFile, AnUnlistedCrashThatWasStoredAsAFlakeFails) {
  for (const auto& [message, passes] : {std::pair("Crash in 1 of 2 runs", false),
                                        {"Timeout in 1 of 5 runs", false},
                                        {"Crash, a known flake", true}}) {
    const Results stored = made_up_run({}, {{.name = "a", .status = Status::flake, .message = message}});
    EXPECT_EQ(verdict_of(parse_results(results_json(stored))).passed(), passes) << message;
  }
}

TEST(Verdict, CountsAFlakyRow) {
  Results run = made_up_run({made_up_row("lens", 80)});
  run.benchmarks[0].status = Status::flake;
  EXPECT_EQ(verdict_line(verdict_of(run)), "PASS: 1 row measured, 1 flake");
}

TEST(Merge, JoinsConformWithBenchAndKeepsRepeatsAndDevicesApart) {
  const Results rows = made_up_run({made_up_row("lens", 80)});
  EXPECT_EQ(merge_runs({{"a", rows}, {"b", made_up_run({}, {{"a"}})}}).size(), 1);

  Results earlier = rows;
  Results elsewhere = rows;
  earlier.context.date = "2025-01-01T00:00:00Z";
  elsewhere.context.device.name = "Beta";
  const std::vector<Results> runs = merge_runs({{"a", rows}, {"b", elsewhere}, {"c", earlier}});
  const std::vector<Runs> devices = by_device(runs);
  ASSERT_EQ(devices.size(), 2);
  ASSERT_EQ(devices[0].size(), 2);
  EXPECT_EQ(devices[0][0]->context.date, earlier.context.date);
}

TEST(Merge, ALaterRunOfOneBuildReplacesOnlyItsOwnNames) {
  Results earlier = made_up_run({made_up_row("lens", 80), made_up_row("blur", 20)},
                                {{"a", Status::fail}, {"b", Status::fail}});
  earlier.context.date = "2025-01-01T00:00:00Z";
  earlier.context.suite = "quick";
  Results later = made_up_run({made_up_row("lens", 90)}, {{"b"}, {"c"}});
  const std::vector<Results> runs = merge_runs({{"later", later}, {"earlier", earlier}});
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(verdict_line(verdict_of(runs[0])), "FAIL: 1 case failed");
  EXPECT_EQ(runs[0].conformance.size(), 3);
  ASSERT_EQ(runs[0].benchmarks.size(), 2);
  EXPECT_EQ(runs[0].benchmarks[0].time, 90);
  EXPECT_EQ(runs[0].context.date, later.context.date);

  later.context.shader_hash = "other";
  EXPECT_EQ(merge_runs({{"later", later}, {"earlier", earlier}}).size(), 2);
}

}  // namespace
}  // namespace rainbench::reports
