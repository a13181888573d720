#include <algorithm>
#include <cmath>
#include <set>

#include "conformance/catalogue.h"
#include "conformance/diagnosis.h"
#include "conformance/probes/probe.h"
#include "conformance/scenarios/scenario.h"
#include "conformance/tests/fixture.h"
#include "passes/harness/verify.h"
#include "reference/numerics/store.h"

namespace rainbench::conformance {
namespace {

using reports::Status;
using Runner = OnDevice;

std::vector<std::string> names_for(const SuiteOptions& options) {
  Sources sources;
  return case_names(options, sources);
}

std::size_t containing(const std::vector<std::string>& names, const std::string& part) {
  return std::count_if(names.begin(), names.end(),
                       [&](const std::string& name) { return name.find(part) != std::string::npos; });
}

TEST(Names, AreUniqueAndFitAnExpectationsFile) {
  const std::vector<std::string> names = names_for({.suite = Suite::full, .sizes{{5, 3}, {5, 3}}});
  std::set<std::string> seen;
  for (const std::string& name : names) {
    EXPECT_TRUE(seen.insert(name).second) << name;
    EXPECT_EQ(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789/-"), std::string::npos) << name;
    const std::string first = name.substr(0, name.find('/'));
    if (first == "probe") continue;
    EXPECT_NO_THROW(find_pass(first)) << name;
  }
  EXPECT_TRUE(seen.contains("lens/tuned/5x3/rgba8/default"));
}

TEST(Names, DoNotDependOnTheSeed) { EXPECT_EQ(names_for({.seed = 1}), names_for({.seed = 2})); }

TEST(Names, OfQuickAreAllInFull) {
  const std::vector<std::string> quick = names_for({});
  const std::vector<std::string> full = names_for({.suite = Suite::full});
  for (const std::string& name : quick)
    EXPECT_NE(std::find(full.begin(), full.end(), name), full.end()) << name;
  EXPECT_EQ(containing(quick, "3840x2160"), 0);
  EXPECT_GT(containing(full, "3840x2160"), 0);
}

TEST(Names, FollowTheUsersChoices) {
  EXPECT_EQ(containing(names_for({}), "input"), 0);
  const std::vector<std::string> names =
      names_for({.settings{{"wetness", "0.3"}}, .formats{Format::rgba8}, .variants{"plain"}});
  EXPECT_EQ(containing(names, "/tuned/"), 0);
  EXPECT_EQ(containing(names, "/rgba16f/default"), 0);
  EXPECT_EQ(containing(names, "lens/plain/640x360/rgba8/input"), 1);
  EXPECT_EQ(containing(names, "input"), 2) << "lens and frame have a wetness";
}

TEST(RandomJobs, RepeatWithTheirSeedAndDifferWithAnother) {
  for (const Pass& pass : all_passes()) {
    const auto drawn = [&](std::uint32_t seed) {
      Dice dice("test", seed);
      const Job job = random_job(pass, Format::rgba8, dice);
      return std::pair(job.settings, job.frame ? *job.frame : Image());
    };
    EXPECT_TRUE(drawn(1) == drawn(1)) << pass.name;
    EXPECT_FALSE(drawn(1) == drawn(2)) << pass.name;
  }
}

TEST_F(Runner, AWrongValueFailsWithItsPlaceAndThreePictures) {
  const Output right = to_output("lens", Image({5, 3}, {0.5, 0.5, 0.5, 1}));
  Output wrong = right;
  wrong.at(4, 2, 1) = NAN;
  const reports::CaseResult result = run_case(
      {"a/b", [&](Trial& trial) { trial.expect_identical(wrong, right, Format::rgba16f); }}, session);
  EXPECT_EQ(result.status, Status::fail);
  ASSERT_TRUE(result.worst);
  EXPECT_EQ(std::tuple(result.worst->x, result.worst->y, result.worst->channel), std::tuple(4U, 2U, 1U));
  ASSERT_EQ(result.pictures.size(), 3);
  EXPECT_EQ(result.pictures[2].path, "failures/a_b/error.png");
  const Image error = read_colour(folder / result.pictures[2].path, Transfer::srgb);
  EXPECT_EQ(error.texels().front(), (Rgba{0, 0, 0, 1}));
  EXPECT_EQ(error.texels().back(), (Rgba{1, 0, 1, 1}));
}

TEST_F(Runner, LeavesOutACaseWhoseBlendedBoundsAdmitTheInput) {
  const auto outcome = [&](Format format, const char* settings, float error = 0) {
    const Pass& rain = find_pass("rain");
    const Job job{parse_settings(settings), format,
                  std::make_shared<Image>(Extent{24, 16}, Rgba{0, 0, 0, 1})};
    const auto judge_it = [&](Trial& trial) {
      trial.result().requested = true;
      std::vector<Output> actual = trial.run(rain, job, billboards_variant);
      actual[0].values[0] += error;
      trial.expect_reference(rain, job, rain.reference(job, {precision_of(gpu(), billboards_variant)}),
                             actual);
    };
    return run_case({"a", judge_it}, session);
  };
  const char* drizzle = "count=4096 opacity=1";
  EXPECT_EQ(outcome(Format::rgba8, drizzle).status, Status::skip);
  EXPECT_FALSE(outcome(Format::rgba8, drizzle).requested);
  EXPECT_EQ(outcome(Format::rgba8, drizzle, NAN).status, Status::fail);
  EXPECT_EQ(outcome(Format::rgba16f, drizzle).status, Status::pass);
  EXPECT_EQ(outcome(Format::rgba8, "count=0").status, Status::pass);
}

TEST_F(Runner, ALongTableIsPicturedAroundItsWorstValue) {
  const Output right = Output::blank("wetness", {5000, 1}, 1, {});
  Output wrong = right;
  wrong.at(3000, 0, 0) = 1;
  const reports::CaseResult result =
      run_case({"a", [&](Trial& trial) { trial.expect_identical(wrong, right, {}); }}, session);
  const Image actual = read_colour(folder / result.pictures.at(1).path, Transfer::srgb);
  ASSERT_TRUE(actual.size() == (Extent{512, 512}));
  EXPECT_EQ(actual.at(256, 511), (Rgba{1, 1, 1, 1}));
  EXPECT_EQ(actual.at(255, 511), (Rgba{0, 0, 0, 1}));
}

TEST(Share, LeavesOutTheLastStoreAndStillFailsBeyondTheBound) {
  constexpr double ulp = 0x1p-10;
  const Expected expected{
      {"a", {1, 1}, 1, {0}, {reference::allow_stored({1 + 10.25 * ulp, ulp}, half_channel)}}};
  const auto share_of = [&](double steps) {
    const Output actual{"a", {1, 1}, 1, {0}, {static_cast<float>(1 + steps * ulp)}};
    return judge({expected}, {actual}, Format::rgba16f).worst.share;
  };
  EXPECT_EQ(share_of(10), 0);
  EXPECT_EQ(share_of(11), 0);
  EXPECT_NEAR(share_of(9), 0.25, 1e-5);
  EXPECT_NEAR(share_of(12), 0.75, 1e-5);
  EXPECT_NEAR(share_of(8), 2.25 / 1.75, 1e-5);
}

TEST(ErrorPicture, AcceptsAnAlternativePosition) {
  const Expected expected{{"positions", {1, 1}, 1, {0}, {{0, 0.001F}}}, {{0, {40, 0.001F}}}};
  EXPECT_EQ(error_picture(expected, {"positions", {1, 1}, 1, {0}, {40}}).at(0, 0)[0], 0);
  EXPECT_EQ(error_picture(expected, {"positions", {1, 1}, 1, {0}, {20}}).at(0, 0)[0], 1);
}

TEST_F(Runner, APassKeepsItsWorstValueAndWritesNothing) {
  const auto check = [](Trial& trial) {
    trial.expect_near("far", 1.5, 1, 1);
    trial.expect_near("near", 1.1, 1, 1);
  };
  const reports::CaseResult result = run_case({"a", check}, session);
  EXPECT_EQ(result.status, Status::pass);
  EXPECT_EQ(result.worst->share, 0.5);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
}

TEST_F(Runner, NaNNeverPasses) {
  EXPECT_EQ(run_case({"a", [](Trial& trial) { trial.expect_near("it", NAN, 0, INFINITY); }}, session).status,
            Status::fail);
  EXPECT_EQ(run_case({"a", [](Trial& trial) { trial.expect_between("it", NAN, 0, 1); }}, session).status,
            Status::fail);
}

TEST_F(Runner, AJobBeyondTheDeviceIsASkipWithItsReasonButHidesNoFailure) {
  const auto too_wide = [](Trial& trial) {
    trial.gpu().run(
        [](gpu::Recorder& setup) { const gpu::Image image(setup, {1U << 20, 1}, VK_FORMAT_R32_UINT); });
  };
  const reports::CaseResult skipped = run_case({"a", too_wide}, session);
  EXPECT_EQ(skipped.status, Status::skip);
  EXPECT_NE(skipped.message.find("1048576x1"), std::string::npos);
  const auto wrong_first = [&](Trial& trial) {
    trial.fail("wrong");
    too_wide(trial);
  };
  EXPECT_EQ(run_case({"a", wrong_first}, session).status, Status::fail);
}

TEST_F(Runner, ALostDeviceEndsTheRun) {
  EXPECT_THROW(run_case({"a", [](Trial&) { throw gpu::TimedOut("late"); }}, session), gpu::DeviceLost);
}

TEST_F(Runner, LoweredLimitsSplitTheWorkAndAreRestored) {
  const std::uint64_t own = gpu().device().limits().storage_buffer_bytes;
  const Cases cases = all_cases(options, sources);
  const auto test = std::find_if(cases.begin(), cases.end(),
                                 [](const Case& c) { return c.name == "positions/tuned/small-buffers"; });
  ASSERT_NE(test, cases.end());
  const reports::CaseResult result = run_case(*test, session);
  EXPECT_EQ(result.status, Status::pass) << result.message;
  EXPECT_EQ(containing(result.notes, "split"), 1);
  EXPECT_EQ(gpu().device().limits().storage_buffer_bytes, own);
}

// A dispatch writes a buffer, and the next reads it.
void write_then_read(Trial& trial, bool with_barrier) {
  gpu::Device& device = trial.gpu().device();
  const gpu::Pipeline& hash = device.pipeline("probe_hash");
  const std::vector<std::uint32_t> zeros(256);
  const auto buffer_of = [](gpu::Headless& gpu, const auto& values) {
    gpu::Buffer buffer(gpu.device(), std::span(values).size_bytes());
    gpu.run([&](gpu::Recorder& recorder) { recorder.upload(buffer, std::as_bytes(std::span(values))); });
    return buffer;
  };
  const gpu::Buffer first = buffer_of(trial.gpu(), zeros);
  const gpu::Buffer second = buffer_of(trial.gpu(), zeros);
  const gpu::Buffer third = buffer_of(trial.gpu(), zeros);
  trial.gpu().run([&](gpu::Recorder& recorder) {
    recorder.dispatch(hash, {gpu::storage(first), gpu::storage(second)}, {64});
    // The recorder cannot leave a barrier out, so the same dispatch is repeated behind its back.
    if (!with_barrier) device.api().vkCmdDispatch(recorder.commands(), 1, 1, 1);
    recorder.dispatch(hash, {gpu::storage(second), gpu::storage(third)}, {64});
  });
}

TEST_F(Runner, AnOmittedBarrierIsReportedByTheLayerAndFailsTheCase) {
  EXPECT_EQ(run_case({"a", [](Trial& trial) { write_then_read(trial, true); }}, session).status,
            Status::pass);
  const reports::CaseResult result =
      run_case({"a", [](Trial& trial) { write_then_read(trial, false); }}, session);
  EXPECT_EQ(result.status, Status::fail);
  EXPECT_NE(result.driver_output.find("READ-AFTER-WRITE"), std::string::npos) << result.driver_output;
}

}  // namespace
}  // namespace rainbench::conformance
