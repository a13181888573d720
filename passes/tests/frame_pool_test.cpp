#include "passes/harness/frame_pool.h"

#include <gmock/gmock.h>

#include "passes/harness/transfer.h"
#include "passes/inputs/sources.h"

namespace rainbench {
namespace {

class Pool : public testing::Test {
 protected:
  Job job_of(Extent size, Format format) { return sources.job(find_pass("rain"), {}, size, format); }

  [[nodiscard]] bool holds_the_frame(const gpu::Image& image) {
    return std::ranges::equal(to_image(read_image(gpu, "input", image, job.format, {})).texels(),
                              job.frame->texels());
  }

  // The validation layer leaks under the sanitizers. The tests of placements run the pool with it.
  gpu::Headless gpu{gpu::HeadlessOptions{}};
  Sources sources;
  const Job job = job_of({40, 24}, Format::rgba16f);
  FramePool pool{gpu, job};
};

TEST_F(Pool, LendsAnImageAgainOnlyOnceItIsBack) {
  FramePool::Images first = pool.inputs(2);
  const gpu::Image* returned = first.back().get();
  const FramePool::Images second = pool.inputs(1);
  EXPECT_THAT(first, testing::Not(testing::Contains(second.front())));
  EXPECT_EQ(pool.idle_bytes(), 0U);

  first.pop_back();
  EXPECT_EQ(3 * pool.idle_bytes(), gpu.device().allocated_bytes());
  const FramePool::Images third = pool.inputs(2);
  EXPECT_EQ(third.front().get(), returned);
  for (const auto& image : third) EXPECT_TRUE(holds_the_frame(*image));
}

TEST_F(Pool, KeepsNoImageWhoseUploadNeverRan) {
  pool.inputs(1);
  gpu::DeviceLimits limits = gpu.info().limits;
  limits.memory_bytes = 2 * pool.idle_bytes();
  gpu.device().restrict_limits(limits);
  EXPECT_THROW(pool.inputs(3), gpu::Unsupported);
  for (const auto& image : pool.inputs(2)) EXPECT_TRUE(holds_the_frame(*image));
  pool.free_idle();
  EXPECT_EQ(gpu.device().allocated_bytes(), 0U);
}

TEST_F(Pool, FillsManyImagesWithOrWithoutRoomForACopyOnTheDevice) {
  for (const auto& image : pool.inputs(3)) EXPECT_TRUE(holds_the_frame(*image));
  gpu::DeviceLimits limits = gpu.info().limits;
  limits.memory_bytes = 2 * pool.idle_bytes();
  gpu.device().restrict_limits(limits);
  for (const auto& image : pool.inputs(6)) EXPECT_TRUE(holds_the_frame(*image));
}

TEST_F(Pool, ServesOneFrameInOneFormat) {
  EXPECT_TRUE(pool.serves(job_of({40, 24}, Format::rgba16f)));
  EXPECT_FALSE(pool.serves(job_of({40, 24}, Format::rgba8)));
  EXPECT_FALSE(pool.serves(job_of({24, 40}, Format::rgba16f)));
  EXPECT_FALSE(pool.serves({}));
}

}  // namespace
}  // namespace rainbench
