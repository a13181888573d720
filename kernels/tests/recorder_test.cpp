#include <gmock/gmock.h>

#include <chrono>

#include "kernels/gpu/timestamps.h"
#include "kernels/headless/headless.h"

namespace rainbench::gpu {
namespace {

TEST(ElapsedTime, CountsAcrossAWrapOfAnyWidthWithAnOddPeriod) {
  constexpr std::uint64_t last_of_36_bits = (std::uint64_t{1} << 36) - 1;
  EXPECT_DOUBLE_EQ(elapsed_ns(last_of_36_bits, 0, 36, 52.0833), 52.0833);
  EXPECT_DOUBLE_EQ(elapsed_ns(last_of_36_bits - 9, 19190, 36, 52.0833), 19200 * 52.0833);
  EXPECT_EQ(elapsed_ns(UINT64_MAX, 2, 64, 1), 3);
  EXPECT_EQ(elapsed_ns(7, 7, 36, 52.0833), 0);
}

TEST(ElapsedTime, KeepsSingleTicksOfACounterBeyondADoublesDigits) {
  constexpr std::uint64_t late = std::uint64_t{1} << 62;
  EXPECT_EQ(elapsed_ns(late + 1, late + 2, 64, 1), 1);
}

class Recording : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(gpu.take_messages(), testing::IsEmpty()); }

  template <class Refusal>
  void expect_refused(const std::function<void(Recorder&)>& commands, const std::string& reason) {
    EXPECT_THAT([&] { gpu.record(commands); }, testing::ThrowsMessage<Refusal>(testing::HasSubstr(reason)));
  }

  void restrict(const std::function<void(DeviceLimits&)>& lower) const {
    lower(gpu.device().state().info.limits);
  }

  Headless gpu{{.validate = true}};
  const Pipeline& writer = gpu.device().pipeline("ceiling_write");
  static constexpr std::uint32_t vectors = 1U << 14;
  Buffer target{gpu.device(), std::uint64_t{16} * vectors};
};

TEST_F(Recording, TimestampsLieWithinTheHostsTimeEachTimeThatABatchRuns) {
  Timestamps timestamps(gpu.device(), 3);
  const Batch batch = gpu.record([&](Recorder& recorder) {
    timestamps.reset(recorder);
    timestamps.mark(recorder);
    for (int stage = 0; stage < 2; ++stage) {
      recorder.dispatch(writer, {storage(target)}, vectors, {vectors});
      timestamps.mark(recorder);
    }
    EXPECT_THROW(timestamps.mark(recorder), Error);
  });
  for (int run = 0; run < 2; ++run) {
    const auto start = std::chrono::steady_clock::now();
    gpu.run(batch);
    const std::chrono::duration<double, std::nano> wall = std::chrono::steady_clock::now() - start;
    const std::vector<double> intervals = timestamps.intervals_ns();
    ASSERT_THAT(intervals, testing::ElementsAre(testing::Gt(0), testing::Gt(0)));
    EXPECT_LE(intervals[0] + intervals[1], wall.count());
  }
}

TEST_F(Recording, ADispatchThatDoesNotMatchItsShaderIsRefused) {
  expect_refused<Error>([&](Recorder& recorder) { recorder.dispatch(writer, {storage(target)}, {vectors}); },
                        "ceiling_write takes 4 bytes of push constants");
  expect_refused<Error>([&](Recorder& recorder) { recorder.dispatch(writer, {}, vectors, {vectors}); },
                        "storage buffer at binding 0");
  expect_refused<Error>(
      [&](Recorder& recorder) { recorder.dispatch(writer, {storage(ImageView{})}, vectors, {vectors}); },
      "storage buffer at binding 0");
  expect_refused<Error>([&](Recorder& recorder) { recorder.state().draw(writer, {}, {}, {}); },
                        "ceiling_write cannot draw");
}

TEST_F(Recording, WorkBeyondALimitIsUnsupportedAndAListIsFoldedToFit) {
  const auto write_all = [&](Recorder& recorder) {
    recorder.dispatch(writer, {storage(target)}, vectors, {vectors});
  };
  restrict([](DeviceLimits& limits) { limits.groups_per_axis = 10; });
  expect_refused<Unsupported>(write_all, "32 groups on an axis");
  EXPECT_THAT(groups_for(writer, each_of(gpu.device(), writer, vectors + 1)), testing::ElementsAre(9, 4, 1));
  restrict([](DeviceLimits& limits) { limits.storage_buffer_bytes = 1024; });
  expect_refused<Unsupported>(write_all, "allows 1024");
}

TEST_F(Recording, AReplacementsInterfaceIsReadWithoutCompilingIt) {
  Device device(gpu.device().handles());
  device.state().replacements = {{"lens_tuned", embedded_spirv("ceiling_write")}};
  device.state().info.limits.group_invocations = 1;
  EXPECT_EQ(device.state().interface_of("lens_tuned").footprint, writer.shader().footprint);
  EXPECT_THROW(device.pipeline("lens_tuned"), Unsupported);
}

TEST_F(Recording, DeviceMemoryIsCountedWhileItIsHeldAndNeverOvercommitted) {
  const std::uint64_t before = gpu.device().state().allocated_bytes;
  restrict([&](DeviceLimits& limits) { limits.memory_bytes = before + (3U << 19); });
  {
    const Buffer first(gpu.device(), 1U << 20);
    EXPECT_EQ(gpu.device().state().allocated_bytes, before + (1U << 20));
    EXPECT_THROW(Buffer(gpu.device(), 1U << 20), Unsupported);
  }
  EXPECT_EQ(gpu.device().state().allocated_bytes, before);
}

}  // namespace
}  // namespace rainbench::gpu
