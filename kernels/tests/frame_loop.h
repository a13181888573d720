#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <vector>

#include "kernels/frame/frame.h"
#include "kernels/headless/headless.h"
#include "kernels/tests/spy.h"

// The library as an engine uses it: through its own loader, allocator and pipeline cache, with two frames in
// flight.
namespace rainbench::kernels {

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

}  // namespace rainbench::kernels
