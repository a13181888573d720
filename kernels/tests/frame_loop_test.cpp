// What a frame loop compiles, allocates and keeps.
#include "kernels/tests/frame_loop.h"

#include <cmath>

#include "kernels/memory/needs.h"
#include "kernels/particles/camera.h"
#include "kernels/particles/positions.h"
#include "kernels/sheets/sheets.h"
#include "kernels/wetness/wetness.h"
#include "reference/params/tables.h"

namespace rainbench::kernels {
namespace {

// Every stage comes and goes, each at its own pace, and some values leave their ranges.
FrameParams weather_in_frame(std::uint32_t n, Extent size) {
  FrameParams params{
      .rain{.count = n % 3 * 300, .regions = n % 7 == 0 ? 8U : 4U, .sight = 4, .time = n / 60.0},
      .splash{.age = n % 5 == 0 ? INFINITY : n % 11 * 0.3},
      .lens{.wetness = 1.2 * std::sin(n * 0.37)}};
  params.rain.yaw = n * 13.0;
  params.rain.camera[0] = n * 0.9;
  if (n % 2 == 0) {
    const float x = static_cast<float>(n) / 10;
    const Camera camera{.view{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, -1.7F, 0, 1},
                        .projection{static_cast<float>(size.height) / static_cast<float>(size.width), 0, 0, 0,
                                    0, -1, 0, 0, 0.001F, 0, 0, -1, 0, 0, 0.1F, 0}};
    params.rain = seen_through(params.rain, camera, size);
  }
  return within_ranges(params);
}

TEST_F(FrameLoop, AThousandChangingFramesMakeNothingAndLeaveTheHeapAlone) {
  std::optional<Frame> effects;
  std::optional<Sheets> sheets;
  std::optional<Positions> positions;
  std::optional<Wetness> wetness;
  gpu::Activity loading = frame([&](gpu::Recorder& setup) {
    Frame::compile(*device, format);
    Sheets::compile(*device, format);
    Positions::compile(*device);
    Wetness::compile(*device);
    effects = make(setup);
    sheets.emplace(setup, std::vector<std::uint8_t>(4, 100), Extent{2, 2});
    positions.emplace(*device, heaviest.rain);
    wetness.emplace(setup, WetnessParams{.seconds = 1}, [](std::uint32_t) { return Timeline{}; });
  });
  EXPECT_GT(loading.heap_allocations, 0);
  EXPECT_EQ(loading.calls["vkAllocateMemory"], 0);
  EXPECT_THAT(loading.pipelines_by_cache, testing::ElementsAre(testing::Pair(cache.get(), testing::Gt(10))));
  const std::size_t requests = lender.requests.size();
  // Loading ends when its recorder comes round again, and frees the staging memory.
  for (std::size_t n = 0; n < slots.size(); ++n) frame([](gpu::Recorder&) {});

  gpu::Activity steady;
  for (std::uint32_t n = 0; n < 1000; ++n) {
    frame(steady, [&](gpu::Recorder& recorder) {
      // Mostly small, since a software device has to draw them.
      const Extent size = n % 13 == 0 ? room : n % 17 == 0 ? Extent{9, 333} : Extent{1 + n % 20, 1 + n % 31};
      const FrameParams params = weather_in_frame(n, size);
      effects->record(recorder, frames(size), params.rain.depth_range ? Depth(depth->view()) : Depth(),
                      params, n % 4 < 2 ? std::optional(Shelter{depth->view(), 2, 0}) : std::nullopt);
      if (n % 50 != 49) return;
      effects->record_in_place(recorder, {output->view(), spare->view(), size}, {}, params);
      sheets->record(recorder, frames(size), {.time = params.rain.time});
      positions->record(recorder, heaviest.rain);
      wetness->record(recorder);
    });
  }
  finish();
  EXPECT_EQ(steady.heap_allocations, 0);
  EXPECT_EQ(lender.requests.size(), requests);
  EXPECT_THAT(
      steady.calls,
      testing::Each(testing::Key(testing::AnyOf(testing::StartsWith("vkCmd"), "vkResetDescriptorPool",
                                                "vkAllocateDescriptorSets", "vkUpdateDescriptorSets"))));
  EXPECT_GT(steady.calls["vkCmdDispatch"], 2800);
}

// Recorded and never run, which spares a software device most of its compiling.
TEST_F(FrameLoop, CompilingCoversEveryFormatVariantAndSize) {
  const std::vector<std::array<std::uint8_t, 4>> page(1, {90, 160, 200, 255});
  const auto expect_covered = [&](Format stored, Variant variant, Extent whole) {
    Frame::compile(*device, stored, variant);
    const gpu::Batch batch = headless.record([](gpu::Recorder&) {});
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    gpu::check(api.vkBeginCommandBuffer(batch.recorder.commands(), &begin), "begin");
    gpu::Recorder recorder(*device, batch.recorder.commands());
    const gpu::Image from(recorder, whole, gpu::to_vulkan(stored));
    const gpu::Image to(recorder, whole, gpu::to_vulkan(stored));
    const Frame effects(recorder, whole, stored, heaviest, std::array{PageTexels(page)}, {1, 1}, variant);
    gpu::Activity activity;
    gpu::watch(activity, [&] {
      for (std::uint32_t n = 0; n < 60; ++n) {
        for (const Extent size : {whole, variant == Variant::tuned ? Extent{9, 30} : whole}) {
          effects.record(recorder, {from.view(), to.view(), size}, {}, weather_in_frame(n, size));
          effects.record_in_place(recorder, {from.view(), to.view(), size}, {}, weather_in_frame(n, size));
        }
      }
    });
    EXPECT_THAT(activity.pipelines_by_cache, IsEmpty());
  };
  expect_covered(Format::rgba16f, Variant::tuned, {2000, 1100});
  expect_covered(Format::srgb8, Variant::tuned, room);
  expect_covered(Format::srgb8, Variant::plain, room);
}

TEST_F(FrameLoop, MemoryNeedsAreWhatIsThenAskedFor) {
  gpu::MemoryNeeds needs;
  gpu::Activity dry;
  gpu::watch(dry, [&] { needs = gpu::memory_needs(*device, [](gpu::Recorder& setup) { make(setup); }); });
  EXPECT_THAT(lender.requests, IsEmpty());
  EXPECT_EQ(device->state().allocated_bytes, 0);
  EXPECT_THAT(dry.calls, testing::Each(testing::Key(testing::AnyOf(testing::StartsWith("vkCreate"),
                                                                   testing::StartsWith("vkDestroy"),
                                                                   testing::EndsWith("Requirements")))));

  const Frame effects = load();
  finish();
  ASSERT_EQ(needs.requests.size(), lender.requests.size());
  for (std::size_t i = 0; i < needs.requests.size(); ++i) {
    EXPECT_EQ(needs.requests[i].requirements.size, lender.requests[i].requirements.size);
    EXPECT_EQ(needs.requests[i].memory_type, lender.requests[i].memory_type);
    EXPECT_EQ(needs.requests[i].requirements.size % device->info().buffer_image_granularity, 0);
  }
  EXPECT_GE(needs.bytes(gpu::Memory::device), device->state().allocated_bytes);
  EXPECT_GT(device->state().allocated_bytes, 3 * room.pixels() * bytes_per_pixel(format));
  EXPECT_GT(needs.bytes(gpu::Memory::upload), 0);

  lender.full = true;
  EXPECT_THAT([&] { gpu::Buffer(*device, 16); },
              ThrowsMessage<gpu::Unsupported>(HasSubstr("the allocator has no room")));
}

TEST_F(FrameLoop, AResizeKeepsTheOldImagesUntilItsFrameHasRun) {
  constexpr Extent small{8, 8};
  Frame effects = load(small);
  frame([&](gpu::Recorder& recorder) { effects.record(recorder, frames(small), {}, heaviest); });
  frame([&](gpu::Recorder& recorder) {
    EXPECT_THAT([&] { effects.record(recorder, frames(room), {}, heaviest); },
                ThrowsMessage<gpu::Error>(HasSubstr("20x340 does not fit a kernel for 8x8")));
  });
  const int held = lender.lent;
  const auto draw = [&](gpu::Recorder& recorder) { effects.record(recorder, frames(), {}, heaviest); };
  frame([&](gpu::Recorder& recorder) {
    effects.resize(recorder, room);
    draw(recorder);
  });
  frame(draw);
  EXPECT_GT(lender.lent, held);
  frame(draw);
  EXPECT_EQ(lender.lent, held);
  finish();
}

TEST_F(FrameLoop, AMinimisedWindowKeepsTheSize) {
  Frame effects = load();
  frame([&](gpu::Recorder& recorder) {
    effects.resize(recorder, {0, 0});
    effects.record(recorder, frames(), {}, heaviest);
    EXPECT_THAT([&] { Particles(recorder, {8, 0}, heaviest.rain); },
                ThrowsMessage<gpu::Error>(HasSubstr("8x0 is empty")));
  });
  finish();
}

}  // namespace
}  // namespace rainbench::kernels
