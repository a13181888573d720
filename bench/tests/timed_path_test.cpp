#include <gmock/gmock.h>

#include <cstring>

#include "bench/ceilings/ceilings.h"
#include "bench/row_runner.h"

// These replace entries in the device's table of Vulkan functions.
namespace rainbench::bench {
namespace {

gpu::Api& functions_of(const gpu::Headless& gpu) { return const_cast<gpu::Api&>(gpu.device().api()); }

TEST(TimedPath, NoPassRecordsAClearOrCopyCommand) {
  gpu::Headless gpu({});
  Sources sources;
  const gpu::Api real = functions_of(gpu);
  gpu::Api watched = real;
  watched.vkCmdFillBuffer = [](auto...) { ADD_FAILURE() << "a fill"; };
  watched.vkCmdClearColorImage = [](auto...) { ADD_FAILURE() << "a clear"; };
  watched.vkCmdCopyBuffer = [](auto...) { ADD_FAILURE() << "a copy between buffers"; };
  watched.vkCmdCopyBufferToImage = [](auto...) { ADD_FAILURE() << "a copy to an image"; };
  watched.vkCmdCopyImageToBuffer = [](auto...) { ADD_FAILURE() << "a copy from an image"; };

  const Options options{.suite{.suite = Suite::full, .sizes{{9, 5}}}, .counts{9}, .caches{Cache::hot}};
  for (const RowSpec& row : plan_rows(options)) {
    SCOPED_TRACE(row.name());
    const Job job = sources.job(*row.pass, row.settings, {9, 5}, row.format);
    const std::unique_ptr<Prepared> kernel = row.pass->prepare(gpu, job, row.variant, 1);
    int dispatches = 0;
    functions_of(gpu) = watched;
    gpu.record([&](gpu::Recorder& recorder) {
      recorder.state().observer = [&](const gpu::Pipeline&) { ++dispatches; };
      kernel->record(recorder, 0);
    });
    functions_of(gpu) = real;
    EXPECT_GT(dispatches, 0);
  }
}

TEST(TimedPath, TimestampsOfZeroGiveWayToTheHostsClockWheneverTheyBegin) {
  for (const bool from_the_start : {true, false}) {
    gpu::Headless gpu({});
    const SuiteOptions options;
    Sources sources;
    std::optional<RowRunner> row_runner;
    if (!from_the_start) row_runner.emplace(gpu, options, sources);
    functions_of(gpu).vkGetQueryPoolResults = [](VkDevice, VkQueryPool, std::uint32_t, std::uint32_t,
                                                 std::size_t bytes, void* ticks, auto...) {
      std::memset(ticks, 0, bytes);
      return VK_SUCCESS;
    };
    if (from_the_start) row_runner.emplace(gpu, options, sources);

    const reports::BenchmarkRow row = row_runner->measure({.pass = &dispatch_ceiling(), .cache = Cache::hot});
    EXPECT_EQ(row.status, reports::Status::pass);
    EXPECT_GT(row.time, 0);
    EXPECT_EQ(row.clock, "host");
    EXPECT_THAT(row.notes, testing::Contains(testing::HasSubstr("timestamps gave 0.0 us")));
  }
}

}  // namespace
}  // namespace rainbench::bench
