#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "conformance/cross_check.h"
#include "conformance/scenarios/scenario.h"
#include "conformance/soak/soak.h"
#include "conformance/tests/fixture.h"
#include "passes/harness/verify.h"
#include "support/error.h"

namespace rainbench::conformance {
namespace {

std::vector<Recipe> drawn_recipes(const Pass& pass, std::uint32_t count, const SuiteOptions& options = {}) {
  std::vector<Recipe> recipes;
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    Dice dice("test", seed);
    recipes.push_back(draw_recipe(pass, options, dice));
  }
  return recipes;
}

double number_in(const Recipe& recipe, const char* name) {
  return value_of(name, recipe.pass->parameters(recipe.settings));
}

TEST(Recipes, ReadBackFromTheirWords) {
  for (const Pass& pass : all_passes()) {
    std::set<std::string> texts;
    for (const Recipe& recipe : drawn_recipes(pass, 40)) {
      const Recipe read = parse_recipe(to_string(recipe));
      EXPECT_EQ(to_string(read), to_string(recipe));
      EXPECT_EQ(read.depth_buffer, recipe.depth_buffer);
      texts.insert(to_string(recipe));
    }
    EXPECT_EQ(texts.size(), 40) << pass.name;
  }
}

TEST(Recipes, AreRefusedWithTheCause) {
  const std::map<std::string, std::string> causes{{"", "PASS/VARIANT"},
                                                  {"lense/tuned", "did you mean 'lens'"},
                                                  {"lens/fast", "variant"},
                                                  {"lens/tuned @sise=3x3", "'@size'"},
                                                  {"lens/tuned opacity=2", "opacity"},
                                                  {"splash/tuned @pages=65", "1 to 64"},
                                                  {"wetness/tuned @margin=1x1", "@margin"},
                                                  {"rain/tuned @depth-buffer=d32,2,1", "NEAR < FAR"},
                                                  {"emitter/tuned velocity=0,1,0", "must fall"}};
  for (const auto& cause : causes)
    EXPECT_THAT([&] { parse_recipe(cause.first); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(cause.second)));
}

TEST(SoakJobs, ReachTheEndsOfRangesAndRealScale) {
  const std::vector<Recipe> recipes = drawn_recipes(find_pass("rain"), 1500);
  const auto some = [&](const auto& holds) { return std::ranges::any_of(recipes, holds); };
  const auto some_opacity = [&](double low, double high) {
    return some([&](const Recipe& job) {
      return std::clamp(number_in(job, "opacity"), low, high) == number_in(job, "opacity");
    });
  };
  EXPECT_TRUE(some_opacity(0, 0));
  EXPECT_TRUE(some_opacity(1e-9, 0.01));
  EXPECT_TRUE(some_opacity(16, 16));
  EXPECT_TRUE(some([](const Recipe& job) { return number_in(job, "count") > 1 << 20; }));
  EXPECT_TRUE(some([](const Recipe& job) { return job.size == Extent{1920, 1080}; }));
  EXPECT_TRUE(some([](const Recipe& job) { return job.size.width == max_side; }));
  EXPECT_TRUE(some([](const Recipe& job) { return job.size.height == max_side; }));
}

TEST(SoakJobs, KeepToTheUsersChoices) {
  const SuiteOptions options{.settings{{"count", "77"}}, .sizes{{9, 5}}, .formats{Format::srgb8}};
  for (const Recipe& recipe : drawn_recipes(find_pass("frame"), 20, options)) {
    EXPECT_EQ(number_in(recipe, "rain.count"), 77);
    EXPECT_EQ(recipe.size, (Extent{9, 5}));
    EXPECT_EQ(recipe.format, Format::srgb8);
  }
  EXPECT_THROW(drawn_recipes(find_pass("emitter"), 1, {.settings{{"velocity", "0,1,0"}}}), InputError);
}

TEST(Shrinking, KeepsOnlyWhatTheFailureNeeds) {
  const auto fails = [](const Recipe& job) {
    return job.size.width > 20 && number_in(job, "count") >= 7 && number_in(job, "opacity") < 0.05;
  };
  const Recipe large =
      parse_recipe("rain/tuned @size=1920x1080 @format=srgb8 @depth=9 count=90000 opacity=0.03141 yaw=12");
  EXPECT_EQ(to_string(shrink(large, fails)), "rain/tuned @size=21x1 count=7 opacity=0.03");
}

TEST(DifferentRows, ComeByTheirLargestDifference) {
  const Output one = Output::blank("stage", {2, 5}, 4, {});
  Output other = one;
  other.at(1, 0, 2) = 0.01F;
  other.at(0, 2, 3) = NAN;
  other.at(0, 4, 0) = 0.5F;
  EXPECT_THAT(most_different_rows(one, other, Format::rgba8, 9), testing::ElementsAre(2, 4, 0));
  EXPECT_THAT(most_different_rows(one, other, Format::rgba8, 1), testing::ElementsAre(2));
}

using CrossCheck = OnDevice;

TEST_F(CrossCheck, FindsOneWrongValueInAnyRowAndAFaultThatBothVariantsShare) {
  const Pass& pass = find_pass("lens");
  Dice dice("test");
  const Job job{.frame = noise_frame({1024, 120}, Format::rgba16f, dice)};
  const auto result = [&](const char* judged, const std::function<void(const std::string&, Output&)>& spoil) {
    session.shared = {"job", job};
    Trial trial(session, "lens");
    cross_check(
        trial, pass, judged,
        [&](const std::string& variant) {
          std::vector<Output> outputs = run_kernel(gpu(), pass, job, variant).outputs;
          spoil(variant, outputs[0]);
          return outputs;
        },
        0);
    return trial.result();
  };
  for (const std::uint32_t row : {57, 58}) {
    const auto in_tuned = [&](const std::string& variant, Output& output) {
      if (variant == "tuned") output.at(700, row, 1) += 0.05F;
    };
    const reports::CaseResult wrong = result("tuned", in_tuned);
    EXPECT_EQ(wrong.status, reports::Status::fail);
    EXPECT_EQ(wrong.worst->y, row);
    EXPECT_EQ(result("plain", in_tuned).status, reports::Status::pass);
  }
  const auto in_both = [](const std::string&, Output& output) { std::ranges::fill(output.values, 0.5F); };
  EXPECT_EQ(result("tuned", in_both).status, reports::Status::fail);
}

}  // namespace
}  // namespace rainbench::conformance
