#include <gtest/gtest.h>

#include <cmath>

#include "cli/tests/program.h"
#include "runner/config.h"
#include "runner/output/output_folder.h"
#include "runner/rules/budget.h"
#include "runner/rules/expectations.h"
#include "runner/run/journal.h"
#include "support/error.h"

namespace rainbench::cli {
namespace {

using reports::Status;

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

std::string config_refusal(const std::string& json) {
  return refusal_of([&] { parse_config(json); });
}

TEST(ConfigFile, TakesEveryKindOfValueAndNestedPrefixes) {
  const Config config = parse_config(
      "\r\n{\"a\": 0.5, \"b\": [1, 2, 3],\r\n \"c\": true, \"d\": \"snow\", \"rain\": {\"count\": 9}}\r\n");
  EXPECT_EQ(config.settings,
            (Settings{{"a", "0.5"}, {"b", "1,2,3"}, {"c", "true"}, {"d", "snow"}, {"rain.count", "9"}}));
}

TEST(ConfigFile, TimelineAccumulatesInTimeOrderAndLaterEntriesWinTies) {
  const Config config = parse_config(R"({"rain": 0.5, "timeline": [
      {"time": 4, "pitch": 10}, {"time": 2, "umbrella": true}, {"time": 4, "pitch": 20}]})");
  const Timeline timeline = exposure_timeline(config.timeline, config.settings);
  ASSERT_EQ(timeline.size(), 3);
  EXPECT_EQ(timeline[0].time, 2);
  EXPECT_EQ(timeline[0].exposure.pitch, 0);
  EXPECT_EQ(timeline[2].exposure.pitch, 20);
  EXPECT_TRUE(timeline[2].exposure.umbrella);
  EXPECT_EQ(timeline[2].exposure.rain, 0.5);
}

TEST(ConfigFile, NamesWhatIsWrong) {
  EXPECT_TRUE(holds(config_refusal("{\n\"a\": }"), "line 2"));
  EXPECT_TRUE(holds(config_refusal("[1]"), "object"));
  EXPECT_TRUE(holds(config_refusal(R"({"a": 1, "a": 2})"), "twice"));
  EXPECT_TRUE(holds(config_refusal(R"({"a.b": 1, "a": {"b": 2}})"), "twice"));
  EXPECT_TRUE(holds(config_refusal(R"({"a": null})"), "'a' must be"));
  EXPECT_TRUE(holds(config_refusal(R"({"a": 1e999})"), "overflow"));
  EXPECT_TRUE(holds(config_refusal(R"({"timelime": [{"time": 1}]})"), "did you mean 'timeline'"));
  EXPECT_TRUE(
      holds(config_refusal(R"({"timeline": [{"time": 1, "umbrela": true}]})"), "did you mean 'umbrella'"));
  EXPECT_TRUE(
      holds(config_refusal(R"({"timeline": [{"time": 1}, {"pitch": 3}]})"), "entry 2: it has no 'time'"));
  EXPECT_TRUE(holds(config_refusal(R"({"timeline": [{"time": 1, "pitch": 91}]})"), "-90 to 90"));
}

TEST(ConfigFile, HasLimits) {
  EXPECT_TRUE(holds(config_refusal(std::string(500000, '[')), "nests deeper"));
  std::string nested;
  for (int level = 0; level < 10000; ++level) nested += R"({"a":)";
  EXPECT_TRUE(holds(config_refusal(nested), "nests deeper"));
  std::string entries = R"({"time": 0})";
  for (std::size_t i = 0; i < max_timeline_entries; ++i) entries += R"(, {"time": 0})";
  EXPECT_TRUE(holds(config_refusal(R"({"timeline": [)" + entries + "]}"), "limit of 4096 entries"));
}

TEST(ExpectationFile, ReadsAsPeopleAndSpreadsheetsSaveIt) {
  const ExpectedStatuses wanted{{"a/b", Status::fail}, {"c", Status::crash}};
  for (const char* text :
       {"a/b,Fail\nc,Crash\n", "# why\r\n\r\n a/b , Fail # bug 7\r\nc,Crash", "a/b,Fail\rc,Crash\r",
        "name,status,\n\"a/b\",\"Fail\",\n,,\nc,Crash,\nd,Pass,\n", "a/b;FAIL\nc\tcrash\n"}) {
    ExpectedStatuses statuses;
    parse_expected(text, "file", statuses);
    EXPECT_EQ(statuses, wanted) << text;
  }
  EXPECT_EQ(expected_text(wanted), "a/b,Fail\nc,Crash\n");
}

TEST(ExpectationFile, NamesTheBadLine) {
  ExpectedStatuses statuses;
  std::vector<Pattern> patterns;
  EXPECT_TRUE(holds(refusal_of([&] { parse_expected("\na,Fial", "f", statuses); }),
                    "f:2: unknown status 'Fial'; did you mean 'Fail'"));
  EXPECT_TRUE(holds(refusal_of([&] { parse_expected("a", "f", statuses); }), "name,Status"));
  EXPECT_TRUE(holds(refusal_of([&] { parse_expected("a,Fail\na,Crash", "f", statuses); }), "two statuses"));
  EXPECT_TRUE(holds(refusal_of([&] { parse_patterns("ok\n(", "f", patterns); }), "f:2:"));
}

TEST(Conclusion, OneCrashOrWrongOutputFailsUnlessItIsListed) {
  const Expectations expectations{.failures = {{"known", Status::fail}}, .flakes = {Pattern("^flaky", "")}};
  const auto conclude = [&](const std::string& name, std::initializer_list<Status> statuses) {
    std::vector<rainbench::Outcome> attempts;
    for (const Status status : statuses) attempts.push_back({.task{.name = name}, .status = status});
    return expectations.conclude(attempts).status;
  };
  using enum Status;
  EXPECT_EQ(conclude("new", {pass}), pass);
  EXPECT_EQ(conclude("new", {fail}), fail);
  EXPECT_EQ(conclude("new", {fail, pass}), fail);
  EXPECT_EQ(conclude("new", {crash, pass}), crash);
  EXPECT_EQ(conclude("new", {pass, timeout, pass}), timeout);
  EXPECT_EQ(conclude("known", {crash, fail, fail, fail, fail}), crash);
  EXPECT_EQ(conclude("new", {fail, crash}), fail);
  EXPECT_EQ(conclude("new", {fail, skip}), fail);
  EXPECT_EQ(conclude("new", {pass, timeout, pass, fail}), timeout);
  EXPECT_EQ(conclude("known", {fail}), expected_fail);
  EXPECT_EQ(conclude("known", {skip}), skip);
  EXPECT_EQ(conclude("known", {crash, crash}), crash);
  EXPECT_EQ(conclude("known", {pass, pass}), unexpected_pass);
  EXPECT_EQ(conclude("known", {pass, fail}), flake);
  EXPECT_EQ(conclude("flaky", {pass}), pass);
  EXPECT_EQ(conclude("flaky", {crash, crash}), flake);
}

TEST(Conclusion, ARowThatFailedOnceKeepsTheMeasurementOfItsRerun) {
  const std::vector<rainbench::Outcome> attempts{
      {.task{.name = "row"}, .status = Status::fail, .result = reports::UnmeasuredRow{"row"}},
      {.task{.name = "row"}, .status = Status::pass, .result = reports::BenchmarkRow{.name = "row"}}};
  const rainbench::Outcome outcome = Expectations{}.conclude(attempts);
  EXPECT_EQ(outcome.status, Status::fail);
  EXPECT_TRUE(outcome.result && std::holds_alternative<reports::BenchmarkRow>(*outcome.result));
}

TEST(Budgets, ReadUnitsAndRefuseTheRest) {
  for (const char* text :
       {"a=0.5ms", "a = 500 us", "a=500\u00b5s", "a=500000ns", "a=0.0005s", "(?=a)=0.5MS"}) {
    EXPECT_DOUBLE_EQ(parse_budget(text).microseconds, 500) << text;
  }
  for (const char* text : {"a", "a=5", "a=ms", "a=-1ms", "a=0ms", "a=nanms", "a=1e308s", "(=1ms"}) {
    EXPECT_THROW(parse_budget(text), InputError) << text;
  }
}

TEST(Budgets, JudgeTheUpperEndByTheTightestRule) {
  reports::Results results{.benchmarks = {{.name = "lens/a", .time = 90, .time_high = 101},
                                          {.name = "lens/b", .time = 90, .time_high = 100},
                                          {.name = "lens/c", .time_high = std::nan("")},
                                          {.name = "rain", .time_high = 999},
                                          {.name = "lens/unselected", .time_high = 999}}};
  apply_budgets({parse_budget("lens=1ms"), parse_budget("lens=100us")},
                {"lens/a", "lens/b", "lens/c", "rain"}, results);
  EXPECT_FALSE(results.benchmarks[0].budget->met);
  EXPECT_TRUE(results.benchmarks[1].budget->met);
  EXPECT_FALSE(results.benchmarks[2].budget->met);
  EXPECT_FALSE(results.benchmarks[3].budget);
  EXPECT_FALSE(results.benchmarks[4].budget);
}

TEST(Journals, KeepTheLatestRecordOfEachNameAndDropACutOffLine) {
  const auto line = [](const Record& record) { return encode_record(record) + '\n'; };
  const reports::Results results = replay_journal(
      line(reports::Context{.suite = "quick"}) +
      line(reports::CaseResult{.name = "a", .status = Status::fail}) +
      line(reports::CaseResult{.name = "a", .status = Status::flake, .message = "two\nlines"}) +
      "case {\"na");
  ASSERT_EQ(results.conformance.size(), 1);
  EXPECT_EQ(results.conformance[0].message, "two\nlines");
  EXPECT_TRUE(results.context.interrupted);
  for (const char* text : {"", "hello", "case {", "case"})
    EXPECT_THROW(decode_record(text), InputError) << text;
}

using Shell = ProgramTest;

TEST_F(Shell, GetsEveryQuotedWordBack) {
  EXPECT_EQ(
      run(shell_command({"printf", "[%s]", "", "a b", "it's", "$HOME`x`\\", "*", "~", "\u00e9\n#"})).out,
      "[][a b][it's][$HOME`x`\\][*][~][\u00e9\n#]");
  EXPECT_TRUE(Pattern(exact_pattern("a+b.(c)"), "").matches("a+b.(c)"));
  EXPECT_FALSE(Pattern(exact_pattern("a.b"), "").matches("a-b"));
}

class OutFolder : public ProgramTest {
 protected:
  void publish(const std::vector<std::string>& names,
               OutputFolder::Edits edits = OutputFolder::Edits::replace) const {
    OutputFolder out(path("out"), "run", edits);
    out.begin();
    for (const std::string& name : names) write_file(out.drafts() / name, "ours");
    out.publish();
  }
};

TEST_F(OutFolder, RemovesOnlyItsOwnStaleFiles) {
  publish({"results", "failures/a/error.png", "failures/b/error.png", "failures/c/error.png"});
  write("out/failures/b/notes.png", "mine");
  write("out/failures/c/error.png", "annotated");
  publish({"results"});
  EXPECT_EQ(run("find out/* | sort | xargs").out,
            "out/failures out/failures/b out/failures/b/notes.png out/failures/c out/failures/c/error.png "
            "out/results\n");
}

TEST_F(OutFolder, ReplacesNothingOfAnyoneElse) {
  write("out/lens.png", "mine");
  EXPECT_TRUE(holds(refusal_of([&] { publish({"a", "lens.png"}); }), "rainbench did not write it"));
  EXPECT_EQ(run("ls -A out; cat out/lens.png").out, "lens.png\nmine");

  publish({"shader"});
  write("out/shader", "edited");
  EXPECT_TRUE(holds(refusal_of([&] { publish({"shader"}, OutputFolder::Edits::protect); }), "edited"));

  write("out/unfinished-run/mine", "");
  EXPECT_TRUE(holds(refusal_of([&] { publish({}); }), "rainbench did not make it"));
  EXPECT_TRUE(exists("out/unfinished-run/mine"));
}

TEST_F(OutFolder, ServesOneRunAtATime) {
  const OutputFolder first(path("out"), "run", OutputFolder::Edits::replace);
  EXPECT_TRUE(holds(refusal_of([&] { publish({}); }), "another rainbench"));
}

}  // namespace
}  // namespace rainbench::cli
