// Slabs, placements and pacing run only on a GPU, so here Lavapipe is called one. ci/gpu tries a real one.
#include <gmock/gmock.h>

#include "cli/tests/program.h"

namespace rainbench::cli {
namespace {

class AsAGpu : public ProgramTest {
 protected:
  // The validation layer comes first, so that it sees the disguise.
  static std::string with(const std::string& variables) {
    return "export VK_LAYER_PATH=/usr/share/vulkan/explicit_layer.d:" +
           shell_command({RAINBENCH_FAULTY_LAYER}) +
           " VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_RAINBENCH_faulty " + variables + "; ";
  }

  // `cases` and `rows` are filters. Each kernel, such as "lens/tuned", must pass in both.
  void check_and_time(const std::vector<std::string>& kernels, const std::string& cases,
                      const std::string& flags) const {
    const std::string as_a_gpu = with("DEVICE_IS_GPU=1 LARGE_PAGES=1");
    std::string filter = " --suite quick --validate --filter '^(none";
    for (const std::string& kernel : kernels) filter += "|" + kernel;
    const auto expect_each = [&](const auto& outcomes) {
      for (const std::string& kernel : kernels) {
        EXPECT_TRUE(std::ranges::any_of(outcomes, [&](const auto& outcome) {
          return outcome.name.starts_with(kernel + "/") && outcome.status == reports::Status::pass;
        })) << kernel;
      }
    };
    expect_exit(0, as_a_gpu + "rainbench conform " + flags + filter + ")/" + cases + "'");
    expect_each(results().conformance);
    expect_exit(0, as_a_gpu + "rainbench bench --size 40x24 --format rgba16f --cache hot --count 64 " +
                       flags + filter + ")/(?!.*/dry/)'");
    expect_each(results().benchmarks);
  }

  // Of the one row of rain.
  [[nodiscard]] reports::BenchmarkRow time_rain(const std::string& variables,
                                                const std::string& flags) const {
    expect_exit(0, with(variables) +
                       "rainbench bench --validate --size 40x24 --cache hot --count 64 --filter ^rain/ " +
                       flags);
    const reports::Results measured = results();
    return *std::ranges::find(measured.benchmarks, "rain", &reports::BenchmarkRow::pass);
  }
};

TEST_F(AsAGpu, EachKindOfBuiltInPassIsRight) {
  check_and_time({"splash/tuned", "positions/tuned", "rain/tuned", "lens/in-place", "frame/tuned"},
                 "(5x3/rgba16f/|[0-9]+/)?default$", "--variant tuned,in-place");
}

TEST_F(AsAGpu, EachKindOfUsersPassIsRight) {
  expect_exit(0, "cp -r " + shell_command({RAINBENCH_EXAMPLES}) + "/ports . && ports/build-splash && cp -r " +
                     shell_command({RAINBENCH_EXAMPLES}) +
                     "/own . && rainbench export sheets --size 8x8 --out kit");
  check_and_time({"my-sheets/own", "fragment-lens/own", "hlsl-splash/own", "half-blur/own"},
                 "5x3/rgba16f/default$",
                 "--pass kit/own/compute.json --pass ports/fragment-lens.json --pass ports/hlsl-splash.json "
                 "--pass own/half-blur.json");
}

TEST_F(AsAGpu, WhatCannotBeDrawnIsCopiedAndSaysSo) {
  using testing::Contains, testing::HasSubstr;
  const std::string flags = "--variant in-place --format r11g11b10";
  EXPECT_THAT(time_rain("CANNOT_DRAW=", flags).notes, testing::Not(Contains(HasSubstr("than a game's"))));
  EXPECT_THAT(time_rain("CANNOT_DRAW=r11g11b10", flags).notes,
              Contains(HasSubstr("cannot draw into its format")).Times(1));
  EXPECT_THAT(time_rain("CANNOT_DRAW=at-all", flags).notes,
              Contains(HasSubstr("queue cannot draw")).Times(2));
  EXPECT_THAT(time_rain("CANNOT_DRAW=exactly", flags + " --depth-format d24").notes,
              Contains(HasSubstr("changes the values")).Times(2));
}

TEST_F(AsAGpu, TimestampsAtAnotherRateFailTheProbeAndTimeNoRow) {
  for (const std::string rate : {"0.025", "1", "40"}) {
    const std::string rainbench = with("TIMESTAMP_RATE=" + rate) + "rainbench ";
    expect_exit(rate == "1" ? 0 : 1, rainbench + "conform --fail-fast --filter ^probe/timestamps");
    expect_exit(0, rainbench + "bench --filter ^dispatch/");
    EXPECT_EQ(results().benchmarks.at(0).clock, rate == "1" ? "gpu" : "host") << rate;
  }
}

}  // namespace
}  // namespace rainbench::cli
