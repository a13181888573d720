#include "kernels/memory/needs.h"

#include <bit>
#include <utility>

#include "kernels/gpu/device_state.h"

namespace rainbench::gpu {
namespace {

template <class Result, class... Arguments>
VKAPI_ATTR Result VKAPI_CALL do_nothing(Arguments... /*arguments*/) {
  return Result();  // which is VK_SUCCESS
}

}  // namespace

// While it lives, the device makes buffers and images only to ask for their sizes. The passes' own
// constructors then tell what they need, and no second list has to agree with them.
class DryRun : public Allocator {
 public:
  explicit DryRun(Device& device)
      : device_(&device),
        api_(device.state().api),
        allocator_(std::exchange(device.state().handles.allocator, this)) {
    Api& api = device.state().api;
    api.vkBindBufferMemory = do_nothing;
    api.vkBindImageMemory = do_nothing;
    api.vkCreateImageView = do_nothing;
    api.vkCmdClearColorImage = do_nothing;
    api.vkCmdCopyBuffer = do_nothing;
    api.vkCmdCopyBufferToImage = do_nothing;
    api.vkCmdFillBuffer = do_nothing;
    api.vkCmdPipelineBarrier = do_nothing;
  }
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;
  ~DryRun() override {
    device_->state().api = api_;
    device_->state().handles.allocator = allocator_;
  }

  MemoryBlock allocate(const MemoryRequest& request) override {
    needs.requests.push_back(request);
    const VkDeviceSize written = request.memory == Memory::device ? 0 : request.requirements.size;
    return {.memory = std::bit_cast<VkDeviceMemory>(UINT64_MAX),
            .mapped = staging_.emplace_back(written).data()};
  }
  void release(const MemoryBlock& /*block*/) noexcept override {}

  MemoryNeeds needs;

 private:
  Device* device_;
  Api api_;
  Allocator* allocator_;
  std::vector<std::vector<std::byte>> staging_;
};

std::uint64_t MemoryNeeds::bytes(Memory memory) const {
  std::uint64_t total = 0;
  for (const MemoryRequest& request : requests)
    total += request.memory == memory ? request.requirements.size + request.requirements.alignment - 1 : 0;
  return total;
}

MemoryNeeds memory_needs(Device& device, const std::function<void(Recorder& setup)>& make) {
  DryRun run(device);
  Recorder setup(device, VK_NULL_HANDLE);
  make(setup);
  return std::move(run.needs);
}

}  // namespace rainbench::gpu
