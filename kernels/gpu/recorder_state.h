#pragma once

#include <functional>

#include "kernels/gpu/device_state.h"
#include "kernels/gpu/recorder.h"

namespace rainbench::gpu {

// Lets the owner of a command buffer submit it piecemeal while it is recorded.
class Pacing {
 public:
  using Part = std::function<void(const Pipeline& pipeline, Groups base, Groups groups)>;

  virtual ~Pacing() = default;

  virtual void before_transfer(std::uint64_t bytes) = 0;
  // Has `record` record a dispatch or a draw: whole or, if it may be long, a part at a time.
  virtual void pace(const Pipeline& pipeline, Groups groups, const Part& record) = 0;
};

// Not installed. The checks and benchmarks reach in to observe and to pace.
struct Recorder::State {
  using Sets = std::array<VkDescriptorSet, most_descriptor_sets>;

  void add_pool();
  Sets allocate_sets(const Pipeline& pipeline);
  Sets describe(const Pipeline& pipeline, std::span<const Binding> bindings);
  VkFramebuffer framebuffer(const Pipeline& pipeline, const ImageView& target);
  template <class Work>
  void launch(const Pipeline& pipeline, std::span<const Binding> bindings, std::span<const std::byte> push,
              Groups groups, Work work);
  const Buffer& stage(std::span<const std::byte> bytes);

  Device* device;
  VkCommandBuffer commands;
  std::function<void(const Pipeline&)> observer;  // called after each dispatch or draw, and its barrier
  Pacing* pacing = nullptr;
  std::vector<Handle<VkDescriptorPool>> pools;
  std::size_t sets_used = 0;
  std::map<std::pair<VkRenderPass, VkImageView>, Handle<VkFramebuffer>> framebuffers;
  std::vector<Buffer> staging;
  std::vector<std::shared_ptr<const void>> kept;
};

}  // namespace rainbench::gpu
