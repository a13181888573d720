#include "kernels/streaks/list_plan.h"

#include <gtest/gtest.h>

namespace rainbench::kernels {
namespace {

constexpr gpu::DeviceLimits large_gpu{.storage_buffer_bytes = 1U << 31, .memory_bytes = 1ULL << 34};
constexpr Extent four_k{3840, 2160};

TEST(ListPlan, TheHeaviestFrameIsOneStripInLittleMemory) {
  for (const auto& [count, mebibytes] : {std::pair(1U << 14, 4U), {1U << 20, 24U}, {1U << 24, 256U}}) {
    const ListMemory memory = list_memory(large_gpu, four_k, {.count = count});
    EXPECT_LE(memory.count_bytes + memory.list_bytes, mebibytes << 20);
    EXPECT_FALSE(memory.with_sums);
    const Strips strips = strips_for(memory.list_bytes, {}, four_k, {.count = count});
    EXPECT_EQ(strips.rows, bins_in(four_k).height);
    EXPECT_FALSE(strips.crowded);
  }
}

TEST(ListPlan, AHeavierFrameTakesStripsWhoseListsFit) {
  const ListMemory memory = list_memory(large_gpu, four_k, {.count = 1U << 14});
  const Strips strips = strips_for(memory.list_bytes, {}, four_k, {.count = 1U << 22});
  EXPECT_FALSE(strips.crowded);
  EXPECT_LT(strips.rows, bins_in(four_k).height);
  EXPECT_LT(std::uint64_t{4} * strips.capacity * strips.rows * bins_in(four_k).width, memory.list_bytes);
}

TEST(ListPlan, AFrameOfFewBinsIsCrowdedAndKeepsItsListsShort) {
  constexpr Extent strip{159, 1};
  constexpr ParticleParams dense{.count = 80000};
  const ListMemory memory = list_memory(large_gpu, strip, dense);
  EXPECT_TRUE(memory.with_sums);
  const Strips strips = strips_for(memory.list_bytes, {}, strip, dense);
  EXPECT_TRUE(strips.crowded);
  EXPECT_LE(strips.capacity, 1024);
}

TEST(ListPlan, OnlyFewAndFullBinsAreAHeavyLoad) {
  const auto load = [](Extent size, std::uint32_t count) {
    return strips_for(list_memory(large_gpu, size, {.count = count}).list_bytes, {}, size, {.count = count})
        .load;
  };
  EXPECT_EQ(load(four_k, 1U << 20), BinLoad::light);
  EXPECT_EQ(load({1280, 720}, 1U << 19), BinLoad::moderate);
  EXPECT_EQ(load({1280, 720}, 1U << 20), BinLoad::heavy);
  EXPECT_EQ(load({640, 360}, 1U << 20), BinLoad::heaviest);
  EXPECT_EQ(load({640, 360}, 4096), BinLoad::light);
}

TEST(ListPlan, ALimitOnLoopsCutsOnlyHugeStreaksIntoStrips) {
  const auto rows = [](Extent size, const ParticleParams& params, std::optional<std::uint32_t> loop_limit) {
    return strips_for(list_memory(large_gpu, size, params).list_bytes, loop_limit, size, params).rows;
  };
  EXPECT_EQ(rows(four_k, {}, 65535), bins_in(four_k).height);
  constexpr Extent huge{16384, 8256};
  constexpr ParticleParams near{.length = 0.5, .count = 4096, .sight = 2, .fov = 10};
  EXPECT_EQ(rows(huge, near, {}), bins_in(huge).height);
  // Even if half of a group's 512 streaks fill the strip.
  EXPECT_LT(256 * rows(huge, near, 65535) * bins_in(huge).width, 1U << 20);
}

}  // namespace
}  // namespace rainbench::kernels
