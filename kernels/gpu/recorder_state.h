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

struct BufferPlace {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
};

// What one draw takes, beside its bindings. The defaults are those of the covering triangle.
struct Geometry {
  std::uint32_t vertices = 3;
  std::uint32_t instances = 1;
  std::optional<BufferPlace> indirect;  // holds a VkDrawIndirectCommand, in place of those two
  std::span<const VkBuffer> buffers;    // those of Mesh::buffers
  ImageView depth;                      // for Mesh::tested_depth
  VkBuffer indices = VK_NULL_HANDLE;    // of 16 bits, one for each of `vertices`
};

// Not installed. The checks and benchmarks reach in to observe and to pace.
struct Recorder::State {
  using Sets = std::array<VkDescriptorSet, most_descriptor_sets>;
  // Records a dispatch or draw with a shader of the same interface, and no barrier.
  using Launch = std::function<void(const Pipeline&)>;

  void add_pool();
  Sets allocate_sets(const Pipeline& pipeline);
  Sets describe(const Pipeline& pipeline, std::span<const Binding> bindings);
  VkFramebuffer framebuffer(const Pipeline& pipeline, const ImageView& target, VkImageView depth);
  // Labels and binds. `work` then records the groups from a base: all of them, unless they are paced.
  template <class Work>
  void launch(const Pipeline& pipeline, std::span<const Binding> bindings, std::span<const std::byte> push,
              Groups groups, Work work) {
    const Sets sets = describe(pipeline, bindings);
    const auto record = [&](const Pipeline& bound, Groups base, Groups part) {
      bind(bound, sets, push);
      work(base, part);
      if (device->handles().debug_labels) device->api().vkCmdEndDebugUtilsLabelEXT(commands);
    };
    if (launcher) return launcher(pipeline, bindings, [&](const Pipeline& any) { record(any, {}, groups); });
    if (pacing != nullptr) return pacing->pace(pipeline, groups, record);
    record(pipeline, {}, groups);
  }
  void bind(const Pipeline& pipeline, const Sets& sets, std::span<const std::byte> push) const;
  void check_arguments(const Pipeline& pipeline, std::span<const Binding> bindings, std::size_t push_bytes,
                       bool draws) const;
  void barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to,
               VkAccessFlags used) const;
  // Draws in a render pass of its own. It needs a queue with graphics. A target of depth needs a
  // full_barrier() on either side.
  void draw(const Pipeline& pipeline, std::span<const Binding> bindings, std::span<const std::byte> push,
            const ImageView& target, const Geometry& geometry = {});
  // Takes its groups from a VkDispatchIndirectCommand.
  void dispatch_indirect(const Pipeline& pipeline, std::span<const Binding> bindings,
                         std::span<const std::byte> push, BufferPlace groups);
  const Buffer& stage(std::span<const std::byte> bytes);

  Device* device;
  VkCommandBuffer commands;
  std::function<void(const Pipeline&)> observer;  // called after each dispatch or draw, and its barrier
  // If it is set, it decides which shaders are launched for the one that is asked for.
  std::function<void(const Pipeline&, std::span<const Binding>, const Launch&)> launcher;
  Pacing* pacing = nullptr;
  std::vector<Handle<VkDescriptorPool>> pools;
  std::size_t sets_used = 0;
  std::map<std::tuple<VkRenderPass, VkImageView, VkImageView>, Handle<VkFramebuffer>> framebuffers;
  std::vector<Buffer> staging;
  std::vector<std::shared_ptr<const void>> kept;
};

}  // namespace rainbench::gpu
