#pragma once

#include <array>
#include <initializer_list>
#include <type_traits>
#include <memory>
#include <utility>

#include "kernels/gpu/resources.h"

namespace rainbench::gpu {

template <class Count>
constexpr Count divide_up(Count count, Count per_part) {
  return (count + per_part - 1) / per_part;
}

enum class BindingKind;

struct Binding {
  BindingKind kind{};
  VkDescriptorBufferInfo buffer{};
  VkImageView image = VK_NULL_HANDLE;
  Sampling sampling = Sampling::clamped;
  VkFormat format = VK_FORMAT_UNDEFINED;  // of a storage image
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  Extent size;  // of an image
};

Binding storage(const Buffer& buffer);
Binding storage(ImageView image);
Binding uniform(const Buffer& buffer);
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

using Groups = std::array<std::uint32_t, 3>;

Groups groups_for(const Pipeline& pipeline, Items items);

// Records into a command buffer that the caller has begun. Every dispatch and draw ends with a barrier, so
// later ones see its writes. It owns descriptors and staging memory: keep it until the commands have run.
class Recorder {
 public:
  Recorder(Device& device, VkCommandBuffer commands);

  // For a frame loop, which keeps one for each frame in flight and calls begin() on it. It makes its
  // descriptor pool now, so that no frame of up to 64 dispatches has to.
  explicit Recorder(Device& device);
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  // Starts over on another command buffer. All that it has recorded must have run, or never will: its
  // descriptors are used again, and its staging memory and all that it kept are freed.
  void begin(VkCommandBuffer commands);

  // Holds on to something that earlier commands on the queue may still use, until these commands have run.
  template <class Resource>
  void keep(Resource resource) {
    hold(std::make_shared<Resource>(std::move(resource)));
  }

  [[nodiscard]] Device& device() const;
  [[nodiscard]] VkCommandBuffer commands() const;

  // Throws Error if `bindings` or `push` do not match the shader's interface.
  void dispatch(const Pipeline& wanted, std::span<const Binding> bindings, std::span<const std::byte> push,
                Items items);
  template <class Push>
  void dispatch(const Pipeline& pipeline, std::initializer_list<Binding> bindings, const Push& push,
                Items items) {
    static_assert(std::is_trivially_copyable_v<Push> && sizeof(Push) <= 128, "every device takes 128 bytes");
    dispatch(pipeline, std::span(bindings), std::as_bytes(std::span(&push, 1)), items);
  }
  void dispatch(const Pipeline& pipeline, std::initializer_list<Binding> bindings, Items items) {
    dispatch(pipeline, std::span(bindings), {}, items);
  }

  // For setting up and reading back; never in a timed path.
  void fill(const Buffer& buffer, std::uint32_t word);
  void fill(const Image& image, const VkClearColorValue& colour);
  void upload(const Buffer& buffer, std::span<const std::byte> bytes);
  void upload(const Image& image, std::span<const std::byte> texels);
  void copy(const Buffer& from, const Image& to);
  void copy(const Buffer& from, const Buffer& to, std::span<const VkBufferCopy> regions);
  void copy(const Image& from, const Image& to);
  void copy_rows(const Image& from, std::span<const std::uint32_t> rows, const Buffer& to);

  // Makes all earlier writes visible to all later commands and to the host.
  void full_barrier();

  struct State;  // opaque outside the library
  [[nodiscard]] State& state() const { return *state_; }

 private:
  void hold(std::shared_ptr<const void> resource);

  std::unique_ptr<State> state_;
};

}  // namespace rainbench::gpu
