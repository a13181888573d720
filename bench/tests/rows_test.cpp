#include "bench/rows.h"

#include <gmock/gmock.h>

#include "bench/ceilings/ceilings.h"
#include "bench/row_runner.h"
#include "bench/tests/find_row.h"
#include "passes/harness/image_pass.h"

namespace rainbench::bench {
namespace {

using reports::BenchmarkRow;
using testing::ElementsAre;
using testing::HasSubstr;
using Names = std::vector<std::string>;

Names starting_with(const std::string& prefix, Names names) {
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(prefix); });
  return names;
}

const Options full_suite{.suite{.suite = Suite::full}};

TEST(Rows, KeepTheirPublishedNames) {
  EXPECT_THAT(row_names(full_suite),
              testing::IsSupersetOf(
                  {"lens/tuned/3840x2160/rgba16f/cold", "lens/tuned/3840x2160/rgba16f/dry/cold",
                   "lens/plain/1920x1080/rgba8/cold", "lens/tuned/1920x1080/r11g11b10/cold",
                   "copy/tuned/3840x2160/r11g11b10/cold", "blur/tuned/1920x1080/rgba16f/hot",
                   "rain/tuned/3840x2160/rgba16f/16777216/cold", "snow/tuned/7680x4320/rgba16f/1048576/cold",
                   "frame/tuned/3840x2160/rgba16f/1048576/cold", "copy/tuned/3840x2160/rgba16f/cold",
                   "positions/tuned/16777216/cold", "wetness/plain/1048576/cold", "write/tuned/cold"}));
}

TEST(Rows, OfADepthBufferAreJobsOfTheirOwn) {
  const std::vector<RowSpec> rows = plan_rows(full_suite);
  const RowSpec& d24 = find_row(rows, "rain/tuned/3840x2160/rgba16f/1048576/d24/cold");
  EXPECT_EQ(d24.depth_buffer, DepthBuffer{DepthFormat::d24});
  EXPECT_FALSE(d24.same_job(find_row(rows, "rain/tuned/3840x2160/rgba16f/1048576/cold")));
  EXPECT_TRUE(
      find_row(rows, "frame/tuned/1920x1080/rgba16f/1048576/d32-reversed/cold").depth_buffer->reversed);
}

TEST(Rows, InPlaceAreFewUnlessTheyAreAskedFor) {
  EXPECT_THAT(starting_with("lens/in-place", row_names(full_suite)),
              ElementsAre("lens/in-place/1920x1080/rgba16f/cold", "lens/in-place/3840x2160/rgba16f/cold"));
  EXPECT_THAT(row_names({.suite{.suite = Suite::full, .variants{"in-place"}}}),
              testing::IsSupersetOf(
                  {"lens/in-place/1280x720/rgba16f/cold", "rain/in-place/3840x2160/rgba16f/16777216/cold"}));
}

TEST(Rows, UnderTheShelterAreAJobOfTheirOwn) {
  const std::vector<RowSpec> rows = plan_rows(full_suite);
  EXPECT_FALSE(find_row(rows, "rain/tuned/2560x1440/rgba16f/1048576/sheltered/cold")
                   .same_job(find_row(rows, "rain/tuned/2560x1440/rgba16f/1048576/cold")));
}

TEST(Rows, OfBillboardsEndAtTheUsualCount) {
  const Names names = starting_with("rain/billboards", row_names(full_suite));
  EXPECT_EQ(names.size(), 5);
  EXPECT_THAT(names, testing::IsSupersetOf({"rain/billboards/1920x1080/rgba16f/1048576/cold",
                                            "rain/billboards/3840x2160/rgba16f/1048576/cold"}));
}

TEST(Rows, BothSuitesHaveEveryPass) {
  for (const Pass& pass : all_passes()) {
    EXPECT_FALSE(starting_with(pass.name + "/", row_names({})).empty()) << pass.name;
    EXPECT_FALSE(starting_with(pass.name + "/", row_names(full_suite)).empty()) << pass.name;
  }
}

TEST(Rows, ListsGiveTheirProductWithoutRepeats) {
  const Options options{.suite{.sizes{{8, 4}, {6, 2}, {8, 4}}, .formats{Format::rgba8}, .variants{"plain"}},
                        .counts{0, 9},
                        .caches{Cache::hot}};
  EXPECT_THAT(starting_with("rain", row_names(options)),
              ElementsAre("rain/plain/8x4/rgba8/0/hot", "rain/plain/8x4/rgba8/9/hot",
                          "rain/plain/6x2/rgba8/0/hot", "rain/plain/6x2/rgba8/9/hot"));
}

TEST(Rows, ACountFromTheSettingsIsInTheName) {
  const Options options{.suite{.settings{{"count", "77"}}, .sizes{{8, 4}}}};
  EXPECT_THAT(starting_with("snow/tuned", row_names(options)),
              ElementsAre("snow/tuned/8x4/rgba16f/77/cold", "snow/tuned/8x4/rgba16f/77/hot"));
}

TEST(Rows, AnUnknownPassGetsEverySizeAndCount) {
  std::vector<Pass> passes{find_pass("snow")};
  passes[0].name = "hail";
  const std::vector<RowSpec> rows = plan_rows(full_suite, passes);
  EXPECT_EQ(find_row(rows, "hail/plain/3840x2160/rgba16f/16384/cold").settings.at("count"), "16384");
  EXPECT_EQ(find_row(rows, "hail/tuned/1280x720/rgba16f/1048576/cold").pass, passes.data());
}

TEST(Rows, BringTheirCeilings) {
  const std::vector<RowSpec> rows = plan_rows(full_suite);
  Names names;
  for (const RowSpec& row : with_ceilings(full_suite, {find_row(rows, "positions/tuned/16384/cold"),
                                                       find_row(rows, "lens/plain/1920x1080/rgba16f/hot")}))
    names.push_back(row.name());
  EXPECT_THAT(names, ElementsAre("read/tuned/cold", "write/tuned/cold", "copy/tuned/1920x1080/rgba16f/hot",
                                 "lens/plain/1920x1080/rgba16f/hot", "positions/tuned/16384/cold"));
}

TEST(Ceilings, RelateRowsOfTheSameFrameAndCacheMode) {
  std::vector<BenchmarkRow> rows{
      {.pass = "lens", .width = 8, .cache = "cold", .time = 60, .bytes_read = 200, .bytes_written = 100},
      {.pass = "positions", .cache = "cold", .time = 50, .bytes_written = 400},
      {.pass = "lens", .width = 9, .cache = "cold", .time = 60, .bytes_read = 1},
      {.pass = "copy", .width = 8, .cache = "hot", .time = 5, .bytes_read = 100, .bytes_written = 100},
      {.pass = "copy", .width = 8, .cache = "cold", .time = 20, .bytes_read = 100, .bytes_written = 100},
      {.pass = "copy",
       .width = 9,
       .cache = "cold",
       .time = 1,
       .bytes_read = 1,
       .status = reports::Status::fail},
      {.pass = "write", .cache = "cold", .time = 100, .bytes_written = 1000}};
  relate_to_ceilings(rows);
  EXPECT_EQ(rows[0].copy_ratio, 3);
  EXPECT_EQ(rows[0].floor_share, 0.5);
  EXPECT_EQ(rows[1].floor_share, 0.8);
  EXPECT_FALSE(rows[1].copy_ratio);
  EXPECT_FALSE(rows[2].copy_ratio || rows[2].floor_share);
}

class Measuring : public testing::Test {
 protected:
  void run(
      const Names& names, gpu::ShaderOverrides shaders = {},
      const std::function<void(gpu::DeviceLimits&)>& restrict = [](gpu::DeviceLimits&) {}) {
    gpu::Headless gpu({.validate = true, .shaders = std::move(shaders)});
    gpu::DeviceLimits limits = gpu.info().limits;
    limits.storage_buffer_bytes = 1U << 20;
    restrict(limits);
    gpu.device().state().info.limits = limits;
    RowRunner row_runner(gpu, options.suite, sources);
    for (const std::string& name : names) {
      const auto outcome = row_runner.attempt(find_row(plan_rows(options), name));
      if (outcome.index() == 0) rows.push_back(std::get<0>(outcome));
      if (outcome.index() == 1) unmeasured.push_back(std::get<1>(outcome));
    }
  }

  Options options{.suite{.sizes{{67, 53}}}, .counts{100}};
  Sources sources;
  std::vector<BenchmarkRow> rows;
  std::vector<reports::UnmeasuredRow> unmeasured;
};

TEST_F(Measuring, CeilingsAreRightEvenWithFewGroupsAnAxis) {
  run({"read/tuned/cold", "write/tuned/cold", "atomics/tuned/hot", "dispatch/tuned/hot",
       "arithmetic/tuned/hot", "sampling/tuned/hot"},
      {}, [](gpu::DeviceLimits& limits) { limits.groups_per_axis = 50; });
  ASSERT_EQ(rows.size(), 6U);
  for (const BenchmarkRow& row : rows) {
    EXPECT_EQ(row.status, reports::Status::pass) << row.name << ": " << row.message;
    EXPECT_EQ(row.time, median(row.samples));
    ASSERT_EQ(row.stages.size(), 1U);
    EXPECT_EQ(row.stages[0].name, "ceiling_" + row.pass);
  }
}

TEST_F(Measuring, ARowRecordsItsCacheModeMemoryAndStages) {
  run({"lens/plain/67x53/rgba16f/cold", "lens/plain/67x53/rgba16f/hot", "frame/tuned/67x53/rgba16f/100/hot"});
  ASSERT_EQ(rows.size(), 3U);
  for (const BenchmarkRow& row : rows) {
    EXPECT_EQ(row.status, reports::Status::pass) << row.name << ": " << row.message;
    EXPECT_GE(row.stages.size(), 2U);
    EXPECT_GT(row.host_time, 0);
    EXPECT_GE(row.memory_bytes, 2U * 67 * 53 * 8);
  }
  EXPECT_EQ(rows[0].working_set_bytes, 48 * rows[1].working_set_bytes);
  EXPECT_EQ(rows[0].memory_bytes, rows[1].memory_bytes);
  EXPECT_THAT(rows[0].notes, testing::Contains(HasSubstr("cache")));
}

TEST_F(Measuring, AColdRowRotatesTheKernelsOwnMemoryToo) {
  gpu::Headless gpu({});
  RowRunner row_runner(gpu, options.suite, sources);
  for (const char* name : {"lens", "rain", "snow", "emitter", "frame"}) {
    const Pass& pass = find_pass(name);
    const RowSpec spec{
        .pass = &pass, .size = Extent{67, 53}, .settings = settings_for(pass, {{"count", "100"}})};
    const LiveRow live = row_runner.open(spec);
    EXPECT_EQ(live.row.method, 4U);
    const std::uint64_t bytes_a_set =
        (live.bytes_in_use(gpu) - live.row.memory_bytes) / (live.timer->plan().sets - 1);
    const std::uint64_t before = live.bytes_in_use(gpu);
    const FrameSets frames_alone(gpu, live.job, 1);
    constexpr std::uint64_t quarter_copy = std::uint64_t{17} * 14 * 8;
    EXPECT_GT(bytes_a_set, live.bytes_in_use(gpu) - before + quarter_copy) << name;
  }
}

class MeasuringCopies : public Measuring {
 protected:
  Names shaders_used(const gpu::ShaderOverrides& replaced) {
    options.suite.sizes.push_back({1531, 1427});
    options.suite.formats = {Format::rgba16f, Format::rgba8};
    options.caches = {Cache::hot};
    run({"copy/tuned/67x53/rgba16f/hot", "copy/tuned/67x53/rgba8/hot", "copy/tuned/1531x1427/rgba16f/hot"},
        replaced);
    Names shaders;
    for (const BenchmarkRow& row : rows) {
      EXPECT_EQ(row.status, reports::Status::pass) << row.name << ": " << row.message;
      shaders.push_back(row.stages.at(0).name);
    }
    return shaders;
  }
};

TEST_F(MeasuringCopies, EachFrameGetsItsShader) {
  EXPECT_THAT(shaders_used({}), ElementsAre("copy_tuned", "copy_rgba8", "copy_large"));
}

TEST_F(MeasuringCopies, AReplacedShaderStandsInForNoOther) {
  EXPECT_THAT(shaders_used({{"copy_tuned", gpu::embedded_spirv("copy_large")}}),
              ElementsAre("copy_tuned", "copy_rgba8", "copy_large"));
}

TEST_F(Measuring, AWrongKernelKeepsItsRow) {
  gpu::Spirv spirv = gpu::embedded_spirv("ceiling_write");
  std::replace(spirv.begin(), spirv.end(), 0x27d4eb2fU, 0x27d4eb2eU);
  run({"write/tuned/cold"}, {{"ceiling_write", spirv}});
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].status, reports::Status::fail);
  EXPECT_GT(rows[0].time, 0);
  EXPECT_GT(rows[0].error_share, 1);
}

TEST_F(Measuring, WhatDoesNotFitOrIsRefusedIsUnmeasuredAndTheRunGoesOn) {
  options.counts = {0};
  run({"blur/tuned/67x53/rgba16f/hot", "wetness/tuned/0/cold", "dispatch/tuned/hot"}, {},
      [](gpu::DeviceLimits& limits) { limits.image_side = 64; });
  ASSERT_EQ(unmeasured.size(), 2U);
  EXPECT_THAT(unmeasured[0].reason, HasSubstr("64 pixels"));
  EXPECT_THAT(unmeasured[1].reason, HasSubstr("players"));
  EXPECT_EQ(rows.size(), 1U);
}

TEST(FrameTimer, WorksByTheHostsClock) {
  gpu::Headless gpu({.validate = true});
  const auto kernel = write_ceiling().prepare(gpu, {}, "tuned", 3);
  FrameTimer timer(gpu, *kernel, 3, "made up");
  EXPECT_GT(timer.sample(), 0);
  EXPECT_EQ(timer.clock_fault(), "made up");
  EXPECT_EQ(timer.plan().lead_in, 0U);
  EXPECT_THAT(gpu.take_messages(), testing::IsEmpty());
}

// Writes its output when it is first recorded and never again, as one that carries work over would.
class OnceOnlyKernel : public Prepared {
 public:
  explicit OnceOnlyKernel(std::unique_ptr<Prepared> real, std::unique_ptr<Prepared> decoy)
      : real_(std::move(real)), decoy_(std::move(decoy)) {}

  void record(gpu::Recorder& recorder, std::size_t set) override {
    (std::exchange(recorded_, true) ? decoy_ : real_)->record(recorder, set);
  }
  void poison() override { real_->poison(); }
  std::vector<Output> read(std::size_t set, RowSample sample) override { return real_->read(set, sample); }

 private:
  std::unique_ptr<Prepared> real_;
  std::unique_ptr<Prepared> decoy_;
  bool recorded_ = false;
};

TEST_F(Measuring, OnlyWhatTheTimedBatchesWriteCounts) {
  Pass pass = dispatch_ceiling();
  pass.implementations[0].prepare = [](gpu::Headless& gpu, const Job& job, std::size_t sets) {
    const auto& prepare = dispatch_ceiling().implementations[0].prepare;
    return std::make_unique<OnceOnlyKernel>(prepare(gpu, job, sets), prepare(gpu, job, sets));
  };
  gpu::Headless gpu({});
  RowRunner row_runner(gpu, options.suite, sources);
  EXPECT_EQ(row_runner.measure({.pass = &pass, .cache = Cache::hot}).status, reports::Status::fail);
}

TEST_F(Measuring, AMessageOfTheValidationLayerFailsTheRow) {
  gpu::Headless gpu({.validate = true});
  RowRunner row_runner(gpu, options.suite, sources);
  LiveRow live = row_runner.open({.pass = &dispatch_ceiling(), .cache = Cache::hot});
  const gpu::Buffer buffer(gpu.device(), 16);
  gpu.run([&](gpu::Recorder& recorder) {
    for (const std::uint32_t word : {1U, 2U}) {
      gpu.device().api().vkCmdFillBuffer(recorder.commands(), buffer.handle(), 0, 16, word);
    }
  });
  row_runner.verify(live);
  EXPECT_EQ(live.row.status, reports::Status::fail);
  EXPECT_THAT(live.row.message, HasSubstr("HAZARD"));
}

}  // namespace
}  // namespace rainbench::bench
