#include "passes/harness/frame_pool.h"

#include <gmock/gmock.h>

#include <numeric>

#include "passes/harness/transfer.h"
#include "passes/inputs/sources.h"
#include "reference/params/formats.h"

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
  EXPECT_EQ(3 * pool.idle_bytes(), gpu.device().state().allocated_bytes);
  const FramePool::Images third = pool.inputs(2);
  EXPECT_EQ(third.front().get(), returned);
  for (const auto& image : third) EXPECT_TRUE(holds_the_frame(*image));
}

TEST_F(Pool, KeepsNoImageWhoseUploadNeverRan) {
  pool.inputs(1);
  gpu::DeviceLimits limits = gpu.info().limits;
  limits.memory_bytes = 3 * pool.idle_bytes();  // one is for the texture that they are drawn from
  gpu.device().state().info.limits = limits;
  EXPECT_THROW(pool.inputs(3), gpu::Unsupported);
  for (const auto& image : pool.inputs(2)) EXPECT_TRUE(holds_the_frame(*image));
  pool.free_idle();
  EXPECT_EQ(gpu.device().state().allocated_bytes, 0U);
}

struct MadeImage {
  VkImageUsageFlags usage = 0;
  std::vector<VkFormat> listed;
  bool copied_to = false;
};
std::map<VkImage, MadeImage> made_images;
gpu::Api unwatched;

void watch_images(gpu::Headless& gpu) {
  auto& api = const_cast<gpu::Api&>(gpu.device().api());
  unwatched = api;
  api.vkCreateImage = [](VkDevice device, const VkImageCreateInfo* info,
                         const VkAllocationCallbacks* allocator, VkImage* image) {
    const VkResult result = unwatched.vkCreateImage(device, info, allocator, image);
    MadeImage& made = made_images[*image] = {info->usage};
    if (const auto* list = static_cast<const VkImageFormatListCreateInfo*>(info->pNext))
      made.listed.assign(list->pViewFormats, list->pViewFormats + list->viewFormatCount);
    return result;
  };
  api.vkCmdCopyBufferToImage = [](VkCommandBuffer commands, VkBuffer from, VkImage to, auto... rest) {
    made_images.at(to).copied_to = true;
    unwatched.vkCmdCopyBufferToImage(commands, from, to, rest...);
  };
}

TEST_F(Pool, MakesFramesAsAGameDoesInEveryFormat) {
  watch_images(gpu);
  constexpr VkImageUsageFlags attachment = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  constexpr VkImageUsageFlags both = attachment | VK_IMAGE_USAGE_STORAGE_BIT;
  for (const Format format : all_formats()) {
    SCOPED_TRACE(info_of(format).name);
    const Job other = job_of({40, 24}, format);
    FramePool frames(gpu, other);
    for (const auto& input : frames.inputs(2)) {
      const MadeImage& made = made_images.at(input->handle());
      EXPECT_EQ(made.usage & both, attachment);
      EXPECT_FALSE(made.copied_to);
      EXPECT_TRUE(std::ranges::equal(to_image(read_image(gpu, "input", *input, format, {})).texels(),
                                     other.frame->texels()));
    }
    const MadeImage& output = made_images.at(frames.outputs(1).front()->handle());
    EXPECT_EQ(output.usage & both, both);
    EXPECT_EQ(output.listed, format == Format::srgb8
                                 ? std::vector({VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB})
                                 : std::vector<VkFormat>());
  }
}

TEST_F(Pool, DrawsEveryBitOfADepth) {
  watch_images(gpu);
  std::vector<std::optional<DepthBuffer>> kinds{std::nullopt};
  std::ranges::copy(all_depth_buffers(), std::back_inserter(kinds));
  std::vector<std::uint32_t> rows(job.depth->height());
  std::iota(rows.begin(), rows.end(), 0);
  for (const std::optional<DepthBuffer>& kind : kinds) {
    SCOPED_TRACE(kind ? kind->name() : "metres");
    Job other = job;
    other.depth_buffer = kind;
    const FramePool::Images depth = pool.depths(other, 1);
    EXPECT_FALSE(made_images.at(depth.front()->handle()).copied_to);
    const gpu::Buffer given = stage_depth(gpu.device(), *job.depth, kind);
    const gpu::Buffer drawn(gpu.device(), given.bytes(), gpu::Memory::readback);
    gpu.run([&](gpu::Recorder& recorder) { recorder.copy_rows(*depth.front(), rows, drawn); });
    if (kind && kind->format == DepthFormat::d24) {
      for (std::size_t spare = 3; spare < drawn.bytes(); spare += 4) drawn.mapped()[spare] = {};
    }
    EXPECT_TRUE(std::ranges::equal(given.mapped(), drawn.mapped()));
  }
}

TEST_F(Pool, ServesOneFrameInOneFormat) {
  EXPECT_TRUE(pool.serves(job_of({40, 24}, Format::rgba16f)));
  EXPECT_FALSE(pool.serves(job_of({40, 24}, Format::rgba8)));
  EXPECT_FALSE(pool.serves(job_of({24, 40}, Format::rgba16f)));
  EXPECT_FALSE(pool.serves({}));
}

}  // namespace
}  // namespace rainbench
