#include "kernels/memory/needs.h"

#include <bit>
#include <utility>

#include "kernels/gpu/device_state.h"
#include "support/temporarily.h"

namespace rainbench::gpu {
namespace {

template <class Result, class... Arguments>
VKAPI_ATTR Result VKAPI_CALL do_nothing(Arguments... /*arguments*/) {
  return Result();  // which is VK_SUCCESS
}

// Only lists what it is asked for.
struct Counter : Allocator {
  MemoryBlock allocate(const MemoryRequest& request) override {
    needs.requests.push_back(request);
    const VkDeviceSize written = request.memory == Memory::device ? 0 : request.requirements.size;
    return {.memory = std::bit_cast<VkDeviceMemory>(UINT64_MAX),
            .mapped = staging.emplace_back(written).data()};
  }
  void release(const MemoryBlock& /*block*/) noexcept override {}

  MemoryNeeds needs;
  std::vector<std::vector<std::byte>> staging;
};

}  // namespace

std::uint64_t MemoryNeeds::bytes(Memory memory) const {
  std::uint64_t total = 0;
  for (const MemoryRequest& request : requests)
    total += request.memory == memory ? request.requirements.size + request.requirements.alignment - 1 : 0;
  return total;
}

// The device makes buffers and images only to ask for their sizes. The passes' own constructors then tell
// what they need, and no second list has to agree with them.
MemoryNeeds memory_needs(Device& device, const std::function<void(Recorder& setup)>& make) {
  Api dry = device.api();
  dry.vkBindBufferMemory = do_nothing;
  dry.vkBindImageMemory = do_nothing;
  dry.vkCreateImageView = do_nothing;
  dry.vkCmdClearColorImage = do_nothing;
  dry.vkCmdCopyBuffer = do_nothing;
  dry.vkCmdCopyBufferToImage = do_nothing;
  dry.vkCmdFillBuffer = do_nothing;
  dry.vkCmdPipelineBarrier = do_nothing;
  Counter counter;
  const Temporarily functions(device.state().api, dry);
  const Temporarily<Allocator*> allocator(device.state().handles.allocator, &counter);
  Recorder setup(device, VK_NULL_HANDLE);
  make(setup);
  return std::move(counter.needs);
}

}  // namespace rainbench::gpu
