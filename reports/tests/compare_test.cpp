#include <cmath>
#include <random>

#include "reports/results/file.h"
#include "reports/tests/made_up.h"

namespace rainbench::reports {
namespace {

// Processes on a GPU: each has a bias within ±0.25 %, and samples with 0.3 % noise and a few long outliers.
class MadeUpProcesses {
 public:
  BenchmarkRow row(double time, double noise = 0.003) {
    BenchmarkRow made = made_up_row("lens", time);
    const double bias = 1 + 0.005 * (uniform() - 0.5);
    made.samples.clear();
    for (int i = 0; i < 31; ++i) {
      const double bell = (uniform() + uniform() + uniform() - 1.5) * 2;
      made.samples.push_back(time * bias * std::exp(noise * bell) * (uniform() < 0.05 ? 3 : 1));
    }
    made.time = estimate_median(made.samples).value;
    return made;
  }

  // How many of 1000 comparisons give this verdict.
  int count(Change change, double ratio, double threshold, double noise = 0.003) {
    int found = 0;
    for (int i = 0; i < 1000; ++i) {
      const BenchmarkRow base = row(100, noise);
      found += judge_time(base, row(100 * ratio, noise), threshold, false).change == change ? 1 : 0;
    }
    return found;
  }

 private:
  double uniform() { return static_cast<double>(random_()) / 0x1p32; }

  std::mt19937 random_{7};
};

TEST(TimeChange, RaisesNoFalseAlarm) {
  MadeUpProcesses processes;
  EXPECT_EQ(processes.count(Change::same, 1, 0.05), 1000);
  EXPECT_EQ(processes.count(Change::slower, 1, 0.01), 0);
  EXPECT_EQ(processes.count(Change::slower, 1, 0.001), 0);
}

TEST(TimeChange, CatchesTenPercentAndTwoAtAThresholdOfOne) {
  MadeUpProcesses processes;
  EXPECT_EQ(processes.count(Change::slower, 1.10, 0.05), 1000);
  EXPECT_GE(processes.count(Change::slower, 1.02, 0.01), 900);
  EXPECT_EQ(processes.count(Change::faster, 0.9, 0.05), 1000);
}

TEST(TimeChange, IsUnsureAtTheThresholdAndInNoise) {
  MadeUpProcesses processes;
  EXPECT_GE(processes.count(Change::unsure, 1.05, 0.05), 950);
  EXPECT_GE(processes.count(Change::unsure, 1, 0.05, 0.3), 950);
}

TEST(TimeChange, ItsIntervalHoldsTheTrueRatio) {
  MadeUpProcesses processes;
  int held = 0;
  for (int i = 0; i < 1000; ++i) {
    const BenchmarkRow base = processes.row(100, 0.05);
    const Estimate ratio = judge_time(base, processes.row(130, 0.05), 0.05, false).ratio;
    held += ratio.low <= 1.3 && 1.3 <= ratio.high ? 1 : 0;
  }
  EXPECT_GE(held, 950);
}

TEST(TimeChange, DriftSingleSamplesAndAnotherClockProveLittle) {
  const BenchmarkRow base = made_up_row("lens", 100);
  BenchmarkRow next = made_up_row("lens", 115);
  next.clock = "host";
  EXPECT_EQ(judge_time(base, next, 0.05, false).change, Change::unsure);
  next.clock = base.clock;
  next.samples = {120};
  EXPECT_EQ(judge_time(base, next, 0.05, false).change, Change::unsure);
  next.samples.clear();
  for (int i = 0; i <= 300; ++i) next.samples.push_back(100 + i * 0.1);
  EXPECT_EQ(judge_time(base, next, 0.05, false).change, Change::slower);
  next.unstable = true;
  EXPECT_EQ(judge_time(base, next, 0.05, false).change, Change::unsure);
}

TEST(Threshold, IsAPositivePercentage) {
  EXPECT_DOUBLE_EQ(parse_threshold("5%"), 0.05);
  EXPECT_DOUBLE_EQ(parse_threshold(" 0.5 %"), 0.005);
  for (const char* text : {"", "%", "5", "0%", "-1%", "nan%", "inf%", "5%%"})
    EXPECT_THROW(parse_threshold(text), InputError) << text;
}

class Compare : public testing::Test {
 protected:
  [[nodiscard]] std::string line(const CompareOptions& options = {}) const {
    return verdict_line(compare(base, next, options).verdict);
  }
  [[nodiscard]] std::string text(const CompareOptions& options = {}) const {
    return console_summary(compare(base, next, options));
  }
  void retime(double time) { next.benchmarks[1] = made_up_row("lens", time); }

  Results base = made_up_run({made_up_row("copy", 30), made_up_row("lens", 100)}, {{"lens/a"}});
  Results next = base;
};

TEST_F(Compare, FailsOnlyWhenSlower) {
  EXPECT_EQ(line({.strict = true}), "PASS: 2 rows same");
  retime(110);
  EXPECT_EQ(line(), "FAIL: 1 row slower");
  EXPECT_THAT(text(), HasSubstr("1.100  1.094 to 1.106"));
  EXPECT_EQ(line({.threshold = 0.2}), "PASS: 2 rows same");
  retime(50);
  EXPECT_EQ(line({.strict = true}), "PASS: 1 row faster, 1 row same");
}

TEST_F(Compare, UnsureSaysWhatToDoAndFailsWhenStrict) {
  retime(105);
  EXPECT_EQ(line(), "PASS: 1 row same, 1 row unsure; a slow-down of up to 6% could have been missed");
  EXPECT_THAT(text(), HasSubstr("rainbench gate"));
  EXPECT_EQ(line({.strict = true}), "FAIL: 1 row unsure");
  retime(95.2);
  EXPECT_EQ(line({.strict = true}), "PASS: 1 row same, 1 row unsure");
}

TEST_F(Compare, TakesNoMoreFromManySamplesThanTheirPlacementsAllow) {
  retime(107);
  BenchmarkRow& lens = next.benchmarks[1];
  lens.samples.assign(100, 107);
  lens.samples.front() = lens.time_low = 104;
  EXPECT_EQ(line(), "FAIL: 1 row slower");
  lens.placements = 9;
  EXPECT_EQ(line(), "PASS: 1 row same, 1 row unsure; a slow-down of up to 8% could have been missed");
}

TEST_F(Compare, SaysWhenTheSameGpuRanAtAnotherClock) {
  next.benchmarks[1].clock_speed = 99.2;
  EXPECT_THAT(text(), Not(HasSubstr("GPU's clock")));
  base.benchmarks[1].clock_speed = 99.5;
  EXPECT_THAT(text(), Not(HasSubstr("GPU's clock")));
  base.benchmarks[1].clock_speed = 100;
  EXPECT_THAT(text(), HasSubstr("the GPU's clock was 0.8% lower"));
  next.context.device.driver_version = "2.0";
  EXPECT_THAT(text(), Not(HasSubstr("GPU's clock")));
}

TEST_F(Compare, OnSoftwareAWholeMachineFailsOnlyAtFourTimesSlower) {
  base.context.device.type = next.context.device.type = "software";
  retime(390);
  next.benchmarks[0] = made_up_row("copy", 90);
  EXPECT_EQ(line(), "PASS: 2 rows unsure; a slow-down of up to 293% could have been missed");
  EXPECT_THAT(text(), HasSubstr("only a row more than 4 times slower fails"));
  retime(410);
  EXPECT_EQ(line(), "FAIL: 1 row slower");
}

TEST_F(Compare, OnSoftwareARowFailsIfItDoublesWhileTheOthersHold) {
  const auto run = [](const std::vector<double>& times) {
    Results results = made_up_run({});
    results.context.device.type = "software";
    for (const double time : times)
      results.benchmarks.push_back(made_up_row(fmt::format("pass{}", results.benchmarks.size()), time));
    return results;
  };
  base = run({100, 100});
  next = run({350, 100});
  EXPECT_EQ(line(), "FAIL: 1 row slower");
  base = run({100, 100, 100, 100, 100});
  next = run({250, 250, 100, 100, 100});
  EXPECT_EQ(line(), "FAIL: 2 rows slower");
  for (const std::vector<double>& slower :
       {std::vector<double>{250, 100, 103, 98, 101}, {350, 140, 140, 140, 140}}) {
    next = run(slower);
    EXPECT_EQ(line(), "FAIL: 1 row slower");
    EXPECT_THAT(line({.threshold = 3}), testing::StartsWith("PASS"));
  }
  for (const std::vector<double>& busy :
       {std::vector<double>{250, 250, 250, 250, 250}, {250, 100, 240, 110, 170}, {180, 100, 100, 100, 100}}) {
    next = run(busy);
    EXPECT_THAT(line(), testing::StartsWith("PASS"));
  }
}

TEST_F(Compare, FailsAPictureThatChangedAndSaysWhereTheBaseHasNone) {
  std::vector<float> picture(std::size_t{4} * 64 * 64, 0.5F);
  const std::vector<float> input(picture.size(), 0.51F);  // 40 dB
  next.context.own_passes = {{"lens"}};
  const auto draw = [&](Results& run) {
    run.benchmarks[1].evidence.sketch = run.conformance[0].evidence.sketch = sketch_of(picture, input);
    run = parse_results(results_json(run));
  };
  draw(next);
  EXPECT_THAT(line(), testing::StartsWith("PASS: 2 rows same; the picture of lens was not compared"));
  draw(base);
  EXPECT_EQ(line(), "PASS: 2 rows same");
  picture[1000] = 0.6F;  // 61 dB
  draw(next);
  EXPECT_EQ(line(), "PASS: 2 rows same");
  EXPECT_THAT(line({.least_psnr = 62}), testing::StartsWith("FAIL"));
  EXPECT_THAT(line({.least_psnr = 45}), testing::StartsWith("PASS"));
  EXPECT_THAT(line({.least_psnr = 35}), HasSubstr("FAIL: lens changed its picture, under a bar"));
  std::ranges::fill(picture, 0.0F);
  draw(next);
  EXPECT_EQ(line(), "FAIL: 1 new conformance failure, 1 row different");
  EXPECT_EQ(line({.allow_different = true}), "PASS: 2 rows same");
}

TEST_F(Compare, AnOldBaseTellsItsTimelinesSettingsByItsJob) {
  base.benchmarks[1].timeline = next.benchmarks[1].timeline = Played{30, {100}};
  base = parse_results(results_json(base));
  base.context.job = "wet";
  EXPECT_THAT(refusal([&] { compare(base, next, {}); }), HasSubstr("the settings differ"));
  next.context.job = "wet";
  next.benchmarks[1].parameters["wetness.start"] = "1";
  EXPECT_EQ(line(), "PASS: 2 rows same");
}

TEST_F(Compare, WhatTheNewRunNeverJudgedFails) {
  next.context.open = {{"of-a-later-release", "x", "was not shown"}};
  EXPECT_EQ(line(), "FAIL: x was not shown");
}

TEST_F(Compare, OnSoftwareANoisyRowIsNotTheSameByLuck) {
  base.context.device.type = next.context.device.type = "software";
  retime(100);
  next.benchmarks[1].samples = {50, 60, 80, 100, 130, 160, 200};
  EXPECT_EQ(line(), "PASS: 1 row same, 1 row unsure; a slow-down of up to 101% could have been missed");
}

TEST_F(Compare, WrongMissingAndCrashedRowsFail) {
  retime(10);
  next.benchmarks[1].status = Status::fail;
  EXPECT_EQ(line(), "FAIL: 1 row wrong");
  next.benchmarks.pop_back();
  EXPECT_EQ(line(), "FAIL: 1 row missing");
  next.unmeasured = {{base.benchmarks[1].name, Status::skip}};
  EXPECT_EQ(line(), "FAIL: 1 row missing");
  next.unmeasured[0].status = Status::timeout;
  EXPECT_EQ(line(), "FAIL: 1 row crashed");
  base.benchmarks.pop_back();
  EXPECT_EQ(line(), "FAIL: 1 row crashed");
}

TEST_F(Compare, ANewOrMendedRowPasses) {
  retime(500);
  base.benchmarks[1].status = Status::fail;
  EXPECT_EQ(line(), "PASS: 1 row new, 1 row same");
  base.benchmarks.pop_back();
  EXPECT_EQ(line(), "PASS: 1 row new, 1 row same");
}

TEST_F(Compare, NanZeroAndEmptyNeverPassOnEitherSide) {
  const Results good = base;
  std::vector<Results> damaged(8, good);
  damaged[0].benchmarks[1] = made_up_row("lens", std::nan(""));
  damaged[1].benchmarks[1] = made_up_row("lens", 0);
  damaged[2].benchmarks[1] = made_up_row("lens", -100);
  damaged[3].benchmarks[1].samples.clear();
  damaged[4].benchmarks[1].samples[2] = std::nan("");
  damaged[5].benchmarks[1].time = 1000;
  damaged[6].benchmarks.clear();
  damaged[7] = made_up_run({});
  for (std::size_t i = 0; i < damaged.size(); ++i) {
    EXPECT_FALSE(compare(good, damaged[i], {}).verdict.passed()) << i;
    EXPECT_FALSE(compare(damaged[i], good, {}).verdict.passed()) << i;
  }
  EXPECT_FALSE(compare(damaged[7], damaged[7], {}).verdict.passed());
  EXPECT_TRUE(compare(damaged[6], damaged[6], {}).verdict.passed()) << "two conformance runs";
  next.context.interrupted = true;
  EXPECT_EQ(line(), "FAIL: the new run was interrupted");
}

TEST_F(Compare, OnlyANewConformanceFailureFails) {
  next.conformance[0].status = Status::fail;
  EXPECT_EQ(line(), "FAIL: 1 new conformance failure");
  EXPECT_THAT(text(), HasSubstr("lens/a"));
  base.conformance[0].status = Status::fail;
  EXPECT_THAT(text(), testing::AllOf(HasSubstr("PASS"), HasSubstr("1 case failed in both")));
}

TEST_F(Compare, APictureThatIsNowDrawnIsNotMissing) {
  base.conformance.push_back({"lens/picture", Status::flake});
  EXPECT_EQ(line(), "FAIL: 1 case missing");
  next.pictures.push_back({"lens"});
  EXPECT_TRUE(compare(base, next, {}).verdict.passed());
}

TEST_F(Compare, ACaseThatOnlyTheBaseRanFails) {
  next.conformance[0].status = Status::skip;
  next.conformance[0].message = "too large";
  EXPECT_EQ(line(), "FAIL: 1 case missing");
  const Comparison skipped = compare(base, next, {});
  for (const std::string& output : {text(), markdown_summary(skipped), to_csv(data_table(skipped))})
    EXPECT_THAT(output, testing::AllOf(HasSubstr("lens/a"), HasSubstr("skipped: too large")));
  EXPECT_TRUE(compare(next, next, {}).verdict.passed()) << "skipped in both";
  EXPECT_TRUE(compare(next, base, {}).verdict.passed()) << "no longer skipped";

  next.conformance.clear();
  EXPECT_EQ(line(), "FAIL: 1 case missing");
  EXPECT_THAT(text(), HasSubstr("has conformance cases and the new file has none"));
  next = made_up_run({}, {{"lens/b"}});
  EXPECT_THAT(text(), HasSubstr("has benchmark rows and the new file has none"));
  base.benchmarks.clear();
  EXPECT_EQ(line(), "FAIL: 1 case missing");
  base.conformance[0].status = Status::skip;
  EXPECT_THAT(line(), testing::StartsWith("FAIL")) << "nothing was compared";
}

TEST_F(Compare, RefusesOtherWorkUnlessTold) {
  std::vector<Results> others(3, base);
  others[0].context.device.name = "Beta";
  others[1].benchmarks[1].parameters["opacity"] = "0.5";
  others[2].benchmarks[1].input_hash = "def";
  const std::vector<std::string> reasons{"devices differ", "opacity is 1 and 0.5", "inputs differ"};
  for (std::size_t i = 0; i < others.size(); ++i) {
    next = others[i];
    EXPECT_THAT(refusal([&] { compare(base, next, {}); }), HasSubstr(reasons[i]));
    EXPECT_THAT(text({.allow_different = true}), testing::AllOf(HasSubstr(reasons[i]), HasSubstr("PASS")));
  }
  next = base;
  next.benchmarks.push_back(next.benchmarks[0]);
  EXPECT_THAT(refusal([&] { compare(base, next, {}); }), HasSubstr("two rows named"));
}

TEST_F(Compare, NamesAChangedDriver) {
  next.context.device.driver_version = "2.0";
  EXPECT_THAT(text(), HasSubstr("The driver changed from Acme 1.0, Vulkan 1.3 to Acme 2.0"));
}

}  // namespace
}  // namespace rainbench::reports
