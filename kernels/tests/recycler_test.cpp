#include "kernels/headless/recycler.h"

#include <gmock/gmock.h>

#include "kernels/headless/headless.h"

namespace rainbench::gpu {
namespace {

// Counts the driver's allocations.
class Recycling : public testing::Test {
 protected:
  Recycling() {
    Api& api = const_cast<Api&>(gpu.device().api());
    real = api;
    allocated = freed = 0;
    api.vkAllocateMemory = [](auto... arguments) { return ++allocated, real.vkAllocateMemory(arguments...); };
    api.vkFreeMemory = [](auto... arguments) { ++freed, real.vkFreeMemory(arguments...); };
  }
  void TearDown() override { EXPECT_THAT(gpu.take_messages(), testing::IsEmpty()); }

  [[nodiscard]] Buffer buffer_of(std::uint64_t bytes) const { return {gpu.device(), bytes}; }

  static constexpr std::uint64_t kib = 1U << 10, mib = 1U << 20;
  static inline Api real;
  static inline int allocated, freed;
  Headless gpu{{.validate = true}};
};

TEST_F(Recycling, GivesTimedWorkOnlyBlocksOfItsOwnSizeAndKind) {
  const auto service = gpu.recycle(Recycler::large_jobs(64 * mib));
  for (int job = 0; job < 3; ++job) const std::array both{buffer_of(40 * kib), buffer_of(40 * kib)};
  EXPECT_EQ(allocated, 2);
  const std::array others{buffer_of(36 * kib), Buffer(gpu.device(), 40 * kib, Memory::upload)};
  EXPECT_EQ(allocated, 4);
  EXPECT_EQ(freed, 0);
}

TEST_F(Recycling, FreesTheOldestSpareToStayWithinItsLimitAndStillLendsBeyondIt) {
  const auto service = gpu.recycle(Recycler::large_jobs(mib));
  for (const std::uint64_t size : {300, 400, 500, 400}) const Buffer brief = buffer_of(size * kib);
  EXPECT_EQ(std::pair(allocated, freed), std::pair(3, 1));
  {
    const Buffer large = buffer_of(3 * mib);
  }
  EXPECT_EQ(std::pair(allocated, freed), std::pair(4, 4));
}

TEST_F(Recycling, ServesSmallJobsOfNearSizesAndOnlyWhileItIsAskedTo) {
  {
    const auto service = gpu.recycle(Recycler::small_blocks());
    for (const std::uint64_t size : {70, 128, 100}) const Buffer brief = buffer_of(size * kib);
    EXPECT_EQ(allocated, 1);
  }
  const Buffer own = buffer_of(128 * kib);
  EXPECT_EQ(allocated, 2);
}

TEST_F(Recycling, LaysLargeBuffersOfAnySizeSideBySideInASlab) {
  const auto service = gpu.recycle(Recycler::large_jobs(128 * mib));
  for (const std::uint64_t bytes : {3 * mib, 5 * mib}) {
    const std::array both{buffer_of(bytes), buffer_of(bytes)};
    gpu.run([&](Recorder& recorder) {
      recorder.fill(both[0], 0x01010101);
      recorder.fill(both[1], 0x02020202);
    });
    EXPECT_EQ(gpu.download(both[0]), std::vector(bytes, std::byte{1}));
  }
  EXPECT_EQ(allocated, 3);  // with a block for each download
}

TEST(Slab, FillsItsFirstGapThatFits) {
  Slab slab(10);
  for (const std::uint64_t offset : {0, 3, 6}) EXPECT_EQ(slab.take(3), offset);
  EXPECT_FALSE(slab.take(2));
  slab.give_back(3);
  EXPECT_FALSE(slab.take(4));
  slab.give_back(0);
  EXPECT_EQ(slab.take(6), 0U);
  EXPECT_EQ(slab.take(1), 9U);
  for (const std::uint64_t offset : {0, 6, 9}) slab.give_back(offset);
  EXPECT_TRUE(slab.empty());
}

}  // namespace
}  // namespace rainbench::gpu
