// The library as an engine uses it: through its own loader, allocator and pipeline cache, with two frames in
// flight.
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>
#include <string>
#include <stdexcept>

#include "kernels/frame/frame.h"
#include "kernels/common/dispatch.h"
#include "kernels/headless/headless.h"
#include "kernels/memory/needs.h"
#include "kernels/particles/camera.h"
#include "kernels/particles/positions.h"
#include "kernels/sheets/sheets.h"
#include "kernels/tests/spy.h"
#include "kernels/wetness/wetness.h"
#include "reference/params/tables.h"

namespace rainbench::kernels {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

// Puts each block at an offset in memory of its own.
class Lender : public gpu::Allocator {
 public:
  explicit Lender(const gpu::Device& device) : device_(&device) {}

  gpu::MemoryBlock allocate(const gpu::MemoryRequest& request) override {
    if (full) return {};
    requests.push_back(request);
    gpu::MemoryBlock block{.offset = 3 * request.requirements.alignment};
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr,
                                    block.offset + request.requirements.size, request.memory_type};
    gpu::check(device_->api().vkAllocateMemory(device_->handle(), &info, nullptr, &block.memory), "lend");
    if (request.memory != gpu::Memory::device) {
      void* address = nullptr;
      gpu::check(device_->api().vkMapMemory(device_->handle(), block.memory, 0, VK_WHOLE_SIZE, 0, &address),
                 "map");
      block.mapped = static_cast<std::byte*>(address) + block.offset;
    }
    ++lent;
    return block;
  }

  void release(const gpu::MemoryBlock& block) noexcept override {
    device_->api().vkFreeMemory(device_->handle(), block.memory, nullptr);
    --lent;
  }

  std::vector<gpu::MemoryRequest> requests;
  int lent = 0;
  bool full = false;

 private:
  const gpu::Device* device_;
};

class FrameLoop : public testing::Test {
 protected:
  // Tall enough for the lens's short path.
  static constexpr Extent room{20, 340};
  static constexpr Format format = Format::rgba8;
  static constexpr FrameParams heaviest{.rain{.count = 600, .sight = 4}};

  struct Slot {
    gpu::Batch batch;  // for its command buffer
    gpu::Handle<VkFence> finished;
    gpu::Recorder recorder;
  };

  FrameLoop() {
    const gpu::DeviceHandles& own = headless.device().handles();
    cache = headless.device().create<VkPipelineCache>(
        reinterpret_cast<PFN_vkCreatePipelineCache>(own.load(own.instance, "vkCreatePipelineCache")),
        VkPipelineCacheCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO},
        reinterpret_cast<PFN_vkDestroyPipelineCache>(own.load(own.instance, "vkDestroyPipelineCache")),
        "make a cache");
    device.emplace(gpu::DeviceHandles{gpu::spy_on(own.load), own.instance, own.physical, own.device, false,
                                      false, cache.get(), &lender});
    const VkFenceCreateInfo signalled{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr,
                                      VK_FENCE_CREATE_SIGNALED_BIT};
    while (slots.size() < 2) {
      slots.push_back({headless.record([](gpu::Recorder&) {}),
                       headless.device().create<VkFence>(api.vkCreateFence, signalled, api.vkDestroyFence,
                                                         "make a fence"),
                       gpu::Recorder(*device)});
    }
    headless.run([&](gpu::Recorder& setup) {
      input.emplace(setup, room, gpu::to_vulkan(format), gpu::Access::read_only);
      output.emplace(setup, room, gpu::to_vulkan(format));
      spare.emplace(setup, room, gpu::to_vulkan(format));
      depth.emplace(setup, room, VK_FORMAT_D16_UNORM);
      setup.fill(*input, {});
      setup.upload(*depth, std::vector<std::byte>(2 * room.pixels()));
    });
  }

  void TearDown() override {
    finish();
    slots.clear();
    EXPECT_EQ(lender.lent, 0);
    EXPECT_THAT(headless.take_messages(), IsEmpty());
  }

  void wait_for(const Slot& slot) const {
    VkFence fence = slot.finished.get();
    gpu::check(api.vkWaitForFences(device->handle(), 1, &fence, VK_TRUE, 120'000'000'000), "wait");
  }

  void finish() const {
    for (const Slot& slot : slots) wait_for(slot);
  }

  // Submits one frame without waiting for it.
  void frame(gpu::Activity& activity, const std::function<void(gpu::Recorder&)>& record) {
    Slot& slot = slots[frames_begun++ % slots.size()];
    wait_for(slot);
    VkCommandBuffer commands = slot.batch.recorder.commands();
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    gpu::check(api.vkBeginCommandBuffer(commands, &begin), "begin");
    gpu::watch(activity, [&] {
      slot.recorder.begin(commands);
      record(slot.recorder);
    });
    gpu::check(api.vkEndCommandBuffer(commands), "end");
    VkFence fence = slot.finished.get();
    VkQueue queue = VK_NULL_HANDLE;
    api.vkGetDeviceQueue(device->handle(), device->info().queue_family, 0, &queue);
    gpu::check(api.vkResetFences(device->handle(), 1, &fence), "reset");
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    gpu::check(api.vkQueueSubmit(queue, 1, &info, fence), "submit");
  }

  gpu::Activity frame(const std::function<void(gpu::Recorder&)>& record) {
    gpu::Activity activity;
    frame(activity, record);
    return activity;
  }

  static Frame make(gpu::Recorder& setup, Extent size = room, Variant variant = Variant::tuned) {
    const std::vector<std::array<std::uint8_t, 4>> page(4, {90, 160, 200, 255});
    return {setup, size, format, heaviest, std::array{PageTexels(page)}, {2, 2}, variant};
  }

  Frame load(Extent size = room, Variant variant = Variant::tuned) {
    std::optional<Frame> made;
    frame([&](gpu::Recorder& setup) { made = make(setup, size, variant); });
    return std::move(*made);
  }

  [[nodiscard]] Frames frames(std::optional<Extent> size = {}) const {
    return {input->view(), output->view(), size};
  }

  gpu::Headless headless{{.validate = true}};
  const gpu::Api& api = headless.device().api();
  Lender lender{headless.device()};
  gpu::Handle<VkPipelineCache> cache;
  std::optional<gpu::Device> device;
  std::vector<Slot> slots;
  std::size_t frames_begun = 0;
  std::optional<gpu::Image> input;
  std::optional<gpu::Image> output;
  std::optional<gpu::Image> spare;
  std::optional<gpu::Image> depth;
};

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
                      params);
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

TEST_F(FrameLoop, AnIdleStageRecordsNothing) {
  const Frame effects = load();
  const auto shaders_of = [&](bool rain, bool splash, bool lens) {
    const FrameParams params{.rain{.count = rain ? 9U : 0U},
                             .splash{.age = splash ? 1.0 : 9.0},
                             .lens{.wetness = lens ? 1.0 : 0.0}};
    EXPECT_EQ(changes_nothing(params), !rain && !splash && !lens);
    std::string names;
    headless.record([&](gpu::Recorder& recorder) {
      recorder.state().observer = [&](const gpu::Pipeline& pipeline) { names += pipeline.name() + ' '; };
      effects.record(recorder, frames(), {}, params);
    });
    return names;
  };
  const std::string rain = "particles_list streaks_draw_particles ";
  EXPECT_EQ(shaders_of(false, false, false), "copy_rgba8 ");
  EXPECT_EQ(shaders_of(true, false, false), rain);
  EXPECT_EQ(shaders_of(false, true, false), "splash_tuned ");
  EXPECT_EQ(shaders_of(false, false, true), "blur_tuned lens_tuned ");
  EXPECT_EQ(shaders_of(true, true, false), rain + "splash_tuned ");
  EXPECT_EQ(shaders_of(true, false, true), rain + "blur_tuned lens_tuned ");
  EXPECT_EQ(shaders_of(false, true, true), "splash_blur lens_tuned ");
  finish();
}

TEST_F(FrameLoop, OneImageIsRefusedInAnyWeatherAndAnInputInPlaceMustBeWritable) {
  const Frame effects = load();
  const Frames one{output->view(), output->view()};
  const FrameParams idle{.rain{.count = 0}, .splash{.age = 9}, .lens{.wetness = 0}};
  gpu::Activity activity = frame([&](gpu::Recorder& recorder) {
    const auto refused = ThrowsMessage<gpu::Error>(HasSubstr("give two images"));
    for (const FrameParams& params : {heaviest, idle}) {
      EXPECT_THAT([&] { effects.record_in_place(recorder, one, {}, params); }, refused);
      EXPECT_THAT([&] { effects.record(recorder, one, {}, params); }, refused);
    }
    Frames two{spare->view(), output->view()};
    two.input.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    const auto blames_input = ThrowsMessage<gpu::Error>(HasSubstr("the input is an output too"));
    EXPECT_THAT([&] { effects.record_in_place(recorder, two, {}, idle); }, blames_input);
    EXPECT_THAT([&] { frame_size({two.input, spare->view()}, Variant::tuned); }, blames_input);
  });
  EXPECT_EQ(activity.calls["vkCmdDispatch"], 0);
  finish();
}

TEST_F(FrameLoop, ARefusedFrameNamesTheCauseAndRecordsNothing) {
  const Frame effects = load();
  const Frame plain = load(room, Variant::plain);
  const auto expect_refused = [&](const Frame& kernel, const Frames& images, const Depth& hiding,
                                  const FrameParams& params, const char* cause) {
    gpu::Activity activity = frame([&](gpu::Recorder& recorder) {
      EXPECT_THAT([&] { kernel.record(recorder, images, hiding, params); },
                  ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
    });
    EXPECT_EQ(activity.calls["vkCmdDispatch"], 0) << cause;
  };
  FrameParams params = heaviest;
  expect_refused(effects, frames(Extent{21, 9}), {}, params, "21x9 does not fit an image of 20x340");
  expect_refused(effects, frames(Extent{}), {}, params, "0x0 does not fit");
  expect_refused(plain, frames(Extent{9, 9}), {}, params, "only the tuned variant");
  expect_refused(effects, frames(), depth->view(), params, "need a depth_range");
  Frames read_only = frames();
  read_only.output.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  expect_refused(effects, read_only, {}, params, "VK_IMAGE_LAYOUT_GENERAL");
  params.rain.depth_range = {5, 5};
  expect_refused(effects, frames(), depth->view(), params, "not the two planes");
  params.lens.wetness = 2;
  expect_refused(effects, frames(), {}, params, "wetness=2 is out of range");
  finish();
}

}  // namespace
}  // namespace rainbench::kernels
