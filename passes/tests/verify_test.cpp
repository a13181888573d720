#include "passes/harness/verify.h"

#include <gmock/gmock.h>

#include <cmath>

#include "kernels/headless/headless.h"
#include "passes/harness/settings.h"
#include "passes/harness/transfer.h"
#include "passes/inputs/sources.h"
#include "reference/params/formats.h"

namespace rainbench {
namespace {

// A table of 3 x 4 values, all 2 give or take 0.5, of which the reference holds the first and last row.
class Judging : public testing::Test {
 protected:
  Judging() {
    std::ranges::fill(expected.values, Allowed{2, 0.5});
    std::ranges::fill(actual.values, 2);
  }

  [[nodiscard]] OutputCheck verdict() const { return judge({expected}, {actual}, std::nullopt); }

  Expected expected{Rows<Allowed>::blank("stage", {3, 4}, 1, {.at_most = 2})};
  Output actual = Output::blank("stage", {3, 4}, 1, {});
};

TEST_F(Judging, TheBoundItselfPassesAndTheNextFloatFailsWithItsPlace) {
  actual.at(0, 0, 0) = 1.5;
  actual.at(1, 3, 0) = 2.5;
  EXPECT_TRUE(verdict().passed());
  EXPECT_EQ(verdict().compared, 6U);
  actual.at(1, 3, 0) = std::nextafter(2.5F, 3.0F);
  EXPECT_EQ(verdict().wrong, 1U);
  EXPECT_THAT(verdict().message, testing::HasSubstr("stage at (1, 3)"));
}

TEST(Bands, OfALargeFrameGiveTheVerdictOfTheWhole) {
  const Pass port = as_port(find_pass("splash"), {.max_error = 0.25, .min_psnr = 80});
  Job job = Sources().job(port, {{"age", "9"}}, {1, 1}, Format::rgba8);
  job.frame = std::make_shared<Image>(Extent{max_side, 130});
  Output actual = to_output("", *job.frame);
  actual.at(5, 1, 0) = 0.5;
  actual.at(6, 129, 1) = 0.125;

  Judge bands(job.format);
  std::size_t taken = 0;
  const auto take = [&](Expected& band) {
    bands.add(band, actual);
    ++taken;
  };
  take(port.reference(job, {.take_band = take}).at(0));
  const OutputCheck verdict = bands.verdict();
  EXPECT_EQ(taken, 2U);
  EXPECT_EQ(verdict.compared, actual.values.size());
  EXPECT_THAT(verdict.message,
              testing::HasSubstr("1 of 8519680 values out of bounds; worst in splash at (5, 1)"));
  EXPECT_EQ(verdict.worst.bound, 0.25);
  EXPECT_NEAR(verdict.psnr, -10 * std::log10((0.25 + 0.015625) / (3 * 130.0 * max_side)), 1e-9);
  EXPECT_TRUE(verdict.psnr_too_low);
}

TEST_F(Judging, InfinityFailsThoughAnotherRunHasItToo) {
  for (const float value : {INFINITY, -INFINITY}) {
    std::ranges::fill(actual.values, value);
    EXPECT_EQ(judge({exactly(actual)}, {actual}, std::nullopt).wrong, 12U);
    expected.rules = {.least_psnr = 0, .bounds_bind = false};
    EXPECT_FALSE(verdict().passed());
  }
}

TEST_F(Judging, ALargeOutputIsCountedWholeAndTheFirstOfItsWorstValuesIsNamed) {
  expected = {Rows<Allowed>::blank("stage", {1000, 200}, 1, {})};
  actual = Output::blank("stage", {1000, 200}, 1, {});
  std::ranges::fill(expected.values, Allowed{0, 0.5});
  actual.at(3, 0, 0) = 1;
  actual.at(7, 120, 0) = actual.at(999, 199, 0) = 3;
  const OutputCheck found = verdict();
  EXPECT_EQ(found.compared, 200000U);
  EXPECT_EQ(found.wrong, 3U);
  EXPECT_EQ(found.largest_error, 3);
  EXPECT_DOUBLE_EQ(found.psnr, -10 * std::log10(19.0 / 200000));
  EXPECT_THAT(found.message, testing::HasSubstr("stage at (7, 120)"));
}

TEST_F(Judging, NaNAndInfinityNeverPassHoweverWideTheBound) {
  for (const float bound : {0.0F, 1e30F, INFINITY}) {
    for (const float value : {NAN, INFINITY, -INFINITY}) {
      expected.values[1].bound = bound;
      actual.values[1] = value;
      actual.values[2] = 100;
      EXPECT_EQ(verdict().wrong, 2U);
      EXPECT_EQ(verdict().worst.x, 1U);
    }
  }
}

TEST_F(Judging, AReferenceOfNaNPassesNothing) {
  for (const Allowed allowed : {Allowed{NAN, 1}, Allowed{1, NAN}}) {
    expected.values[0] = allowed;
    for (const float value : {2.0F, NAN}) {
      actual.values[0] = value;
      EXPECT_FALSE(verdict().passed());
    }
  }
}

TEST_F(Judging, AnExactValueMustBeEqual) {
  expected.values[0].bound = 0;
  EXPECT_TRUE(verdict().passed());
  actual.values[0] = std::nextafter(2.0F, 3.0F);
  EXPECT_FALSE(verdict().passed());
  EXPECT_EQ(verdict().worst.ulps, 1);
}

TEST_F(Judging, AnAlternativeHoldsForItsOwnValueAlone) {
  expected.alternatives = {{1, {42, 0.5}}};
  EXPECT_TRUE(verdict().passed());
  actual.values[1] = 42;
  EXPECT_TRUE(verdict().passed());
  actual.values[0] = 42;
  actual.values[1] = 20;
  EXPECT_EQ(verdict().wrong, 2U);
}

TEST_F(Judging, AnOutputOfAnotherShapeIsNoVerdict) {
  EXPECT_THROW(judge({expected, expected}, {actual}, std::nullopt), std::logic_error);
  actual.rows.pop_back();
  EXPECT_THROW(static_cast<void>(verdict()), std::logic_error);
  actual = Output::blank("stage", {4, 4}, 1, {});
  EXPECT_THROW(static_cast<void>(verdict()), std::logic_error);
}

TEST(Poison, MakesEveryPixelOfEveryPassWrongInEverySet) {
  gpu::Headless gpu({});
  Sources sources;
  std::vector<Pass> passes = all_passes();
  passes.push_back(copy_pass());
  for (const Pass& pass : passes) {
    for (const Format format : all_formats()) {
      const Job job =
          sources.job(pass, settings_for(pass, {{"count", "9"}, {"seconds", "1"}}), {9, 5}, format);
      const std::unique_ptr<Prepared> kernel = pass.prepare(gpu, job, "tuned", 2);
      kernel->poison();
      for (const std::size_t set : {0U, 1U}) {
        const std::vector<Output> outputs = kernel->read(set, {});
        const std::vector<Expected> stages = pass.reference(job, {});
        for (std::size_t stage = 0; stage < stages.size(); ++stage) {
          const OutputCheck verdict = judge({stages[stage]}, {outputs.at(stage)}, storage_of(pass, job));
          EXPECT_GE(verdict.wrong, stages[stage].size.pixels()) << pass.name << ": " << verdict.message;
          if (!pass.writes_image()) continue;
          EXPECT_TRUE(holds_poison(std::span(outputs[stage].values).last<4>(), format)) << pass.name;
          EXPECT_FALSE(holds_poison(job.frame->at(0, 0), format)) << pass.name;
        }
      }
    }
  }
}

}  // namespace
}  // namespace rainbench
