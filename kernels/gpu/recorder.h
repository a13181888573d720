#pragma once

#include <functional>
#include <initializer_list>
#include <type_traits>
#include <vector>
#include <memory>
#include <utility>

#include "kernels/gpu/pipeline.h"
#include "kernels/gpu/resources.h"

namespace rainbench::gpu {

template <class Count>
constexpr Count divide_up(Count count, Count per_part) {
  return (count + per_part - 1) / per_part;
}

struct Binding {
  BindingKind kind = BindingKind::storage_buffer;
  VkDescriptorBufferInfo buffer{};
  VkImageView image = VK_NULL_HANDLE;
  Sampling sampling = Sampling::clamped;
  VkFormat format = VK_FORMAT_UNDEFINED;  // of a storage image
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
};

Binding storage(const Buffer& buffer);
Binding storage(ImageView image);
Binding sampled(ImageView image, Sampling sampling = Sampling::clamped);

// The work items to cover; the shader's footprint turns them into groups.
struct Items {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

inline Items each_pixel(Extent size) { return {size.width, size.height}; }

// Lays a list of `count` items over x and y, since one axis may hold too few groups. The shader finds its
// place with list_group() (common.glsl). `copies` becomes z.
Items each_of(const Device& device, const Pipeline& pipeline, std::uint64_t count, std::uint32_t copies = 1);

std::array<std::uint32_t, 3> groups_for(const Pipeline& pipeline, Items items);

class Pacing;

// Records into a command buffer that the caller has begun. Every dispatch ends with a barrier, so later
// dispatches see its writes. It owns descriptors and staging memory: keep it until the commands have run.
class Recorder {
 public:
  Recorder(Device& device, VkCommandBuffer commands) : device_(&device), commands_(commands) {}

  // For a frame loop, which keeps one for each frame in flight and calls begin() on it. It makes its
  // descriptor pool now, so that no frame of up to 64 dispatches has to.
  explicit Recorder(Device& device);

  // Starts over on another command buffer. All that it has recorded must have run, or never will: its
  // descriptors are used again, and its staging memory and all that it kept are freed.
  void begin(VkCommandBuffer commands);

  // Holds on to something that earlier commands on the queue may still use, until these commands have run.
  template <class Resource>
  void keep(Resource resource) {
    kept_.push_back(std::make_shared<Resource>(std::move(resource)));
  }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] VkCommandBuffer commands() const { return commands_; }

  // The nth of `bindings` goes to binding n. Throws Error if they or `push` do not match the shader.
  template <class Push>
  void dispatch(const Pipeline& pipeline, std::initializer_list<Binding> bindings, const Push& push,
                Items items) {
    launch(pipeline, bindings, bytes_of(push), items);
  }
  void dispatch(const Pipeline& pipeline, std::initializer_list<Binding> bindings, Items items) {
    launch(pipeline, bindings, {}, items);
  }

  // Called after each dispatch and its barrier.
  void observe(std::function<void(const Pipeline&)> observer) { observer_ = std::move(observer); }

  // For setting up and reading back; never in a timed path.
  void fill(const Buffer& buffer, std::uint32_t word);
  void fill(const Image& image, const VkClearColorValue& colour);
  void upload(const Buffer& buffer, std::span<const std::byte> bytes);
  void upload(const Image& image, std::span<const std::byte> texels);
  void copy(const Buffer& from, const Image& to);
  void copy(const Buffer& from, const Buffer& to, std::span<const VkBufferCopy> regions);
  void copy_rows(const Image& from, std::span<const std::uint32_t> rows, const Buffer& to);

  // For commands that others record: a set of up to 8 bindings of the kinds above, which lasts until begin().
  VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);

  // Makes all earlier writes visible to all later commands and to the host.
  void full_barrier();

 private:
  template <class Push>
  static std::span<const std::byte> bytes_of(const Push& push) {
    static_assert(std::is_trivially_copyable_v<Push> && sizeof(Push) <= 128, "every device takes 128 bytes");
    return std::as_bytes(std::span(&push, 1));
  }

  friend class Pacing;

  VkDescriptorSet describe(const Pipeline& pipeline, std::span<const Binding> bindings);
  void launch(const Pipeline& wanted, std::span<const Binding> bindings, std::span<const std::byte> push,
              Items items);
  void barrier(VkPipelineStageFlags from, VkAccessFlags written, VkPipelineStageFlags to, VkAccessFlags used);
  void add_pool();
  const Buffer& stage(std::span<const std::byte> bytes);

  Device* device_;
  VkCommandBuffer commands_;
  std::vector<Handle<VkDescriptorPool>> pools_;
  std::size_t sets_used_ = 0;
  std::vector<Buffer> staging_;
  std::vector<std::shared_ptr<const void>> kept_;
  std::function<void(const Pipeline&)> observer_;
  Pacing* pacing_ = nullptr;
};

}  // namespace rainbench::gpu
