#include "kernels/streaks/list_plan.h"

#include <gtest/gtest.h>

namespace rainbench::kernels {
namespace {

constexpr gpu::DeviceLimits large_gpu{.storage_buffer_bytes = 1U << 31, .memory_bytes = 1ULL << 34};
constexpr Extent four_k{3840, 2160};

TEST(ListPlan, TheHeaviestFrameIsOneStripInLittleMemory) {
  for (const auto& [count, mebibytes] : {std::pair(1U << 14, 4U), {1U << 20, 24U}, {1U << 24, 256U}}) {
    const ListMemory memory = list_memory(large_gpu, four_k, {.count = count}, false);
    EXPECT_LE(memory.count_bytes + memory.list_bytes, mebibytes << 20);
    EXPECT_FALSE(memory.with_sums);
    const Strips strips = strips_for(memory.list_bytes, {}, four_k, {.count = count});
    EXPECT_EQ(strips.rows, bins_in(four_k).height);
    EXPECT_TRUE(strips.suit);
  }
}

TEST(ListPlan, AHeavierFrameTakesStripsWhoseListsFit) {
  const ListMemory memory = list_memory(large_gpu, four_k, {.count = 1U << 14}, false);
  const Strips strips = strips_for(memory.list_bytes, {}, four_k, {.count = 1U << 22});
  EXPECT_TRUE(strips.suit);
  EXPECT_LT(strips.rows, bins_in(four_k).height);
  EXPECT_LT(std::uint64_t{4} * strips.capacity * strips.rows * bins_in(four_k).width, memory.list_bytes);
}

TEST(ListPlan, AFrameOfFewBinsSpillsItsLongLists) {
  constexpr Extent strip{159, 1};
  constexpr ParticleParams dense{.count = 80000};
  const ListMemory memory = list_memory(large_gpu, strip, dense, false);
  EXPECT_TRUE(memory.with_sums);
  EXPECT_FALSE(strips_for(memory.list_bytes, {}, strip, dense).suit);
  EXPECT_LE(stroke_capacity(memory.list_bytes, {}, strip, dense), 1024);
}

}  // namespace
}  // namespace rainbench::kernels
