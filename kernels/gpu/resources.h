#pragma once

#include <cstddef>
#include <span>
#include <memory>
#include <optional>

#include "kernels/gpu/device.h"
#include "reference/params/types.h"
#include "kernels/memory/allocator.h"

namespace rainbench::gpu {

// The memory of one buffer or image, from the device's allocator if it has one. It may be a part of a larger
// block, so it binds and maps itself, and gives out no VkDeviceMemory.
class Allocation {
 public:
  Allocation() = default;
  Allocation(Device& device, VkBuffer buffer, Memory memory);
  Allocation(Device& device, VkImage image);

  // Null for Memory::device.
  [[nodiscard]] std::byte* mapped() const { return mapped_; }

 private:
  struct Release {
    std::uint64_t counted_bytes;
    Allocator* lender;
    MemoryBlock block;
    void operator()(Device* device) const;
  };

  const MemoryBlock& take(Device& device, const VkMemoryRequirements& requirements, Memory memory);

  std::unique_ptr<Device, Release> held_{nullptr, Release{0, nullptr, {}}};
  std::byte* mapped_ = nullptr;
};

class Buffer {
 public:
  // Shaders and transfers may use it, and whatever `more_usage` adds.
  Buffer(Device& device, std::uint64_t bytes, Memory memory = Memory::device,
         VkBufferUsageFlags more_usage = 0);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  // Empty for Memory::device.
  [[nodiscard]] std::span<std::byte> mapped() const { return mapped_; }

 private:
  Allocation allocation_;
  Handle<VkBuffer> buffer_;
  std::uint64_t bytes_;
  std::span<std::byte> mapped_;
};

// A 2D view of one mip level and one layer. Inputs need only SAMPLED usage, and outputs STORAGE.
struct ImageView {
  VkImageView view = VK_NULL_HANDLE;
  Extent size;
  // An output needs it, unless it is RGBA16F or RGBA8 UNORM and the device can write without a format.
  VkFormat format = VK_FORMAT_UNDEFINED;
  // Of an sRGB image, the same texels as R8G8B8A8_UNORM. An output needs it; on an input it speeds up a copy.
  VkImageView unorm_view = VK_NULL_HANDLE;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;  // an input may be in any that shaders can read
};

// The usage decides whether a GPU compresses an image: RADV does so only for an attachment, and Mali only if
// no shader may store to it.
enum class Access {
  read_write,  // a storage image; in a frame's format also a colour attachment, if the device can draw into
               // that
  read_only,   // a texture
  drawn,       // an attachment and no storage image, as a game's frame is
  any,         // a storage image and, in any format that the device can draw into, a colour attachment
};

class Recorder;

inline constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

VkFormat to_vulkan(Format format);

bool holds_depth(VkFormat format);

class Image {
 public:
  // Records the transition to VK_IMAGE_LAYOUT_GENERAL, where the image stays. Throws Unsupported for a
  // writable one in a format that the device cannot store. With `layers` it is an array.
  Image(Recorder& setup, Extent size, VkFormat format, Access access = Access::read_write,
        std::optional<std::uint32_t> layers = {}, std::uint32_t levels = 1);

  [[nodiscard]] VkImage handle() const { return image_.get(); }
  [[nodiscard]] Extent size() const { return size_; }
  [[nodiscard]] std::uint32_t layers() const { return layers_; }
  // Views and copies take only the depth of a format that has a stencil too.
  [[nodiscard]] VkImageAspectFlags aspect() const;
  [[nodiscard]] std::size_t texel_bytes() const;
  [[nodiscard]] ImageView view() const { return view_of(views_[0], 0); }
  // These two are for an image that has several levels. Fills and copies take only the first.
  [[nodiscard]] ImageView all_levels() const { return view_of(views_.at(1), 0); }
  [[nodiscard]] ImageView level(std::uint32_t index, std::uint32_t layer) const {
    return view_of(views_.at(2 + index * layers_ + layer), index);
  }

 private:
  struct Views {
    Handle<VkImageView> usual;
    Handle<VkImageView> unorm;
  };
  [[nodiscard]] ImageView view_of(const Views& views, std::uint32_t level) const;

  Allocation allocation_;
  Handle<VkImage> image_;
  std::vector<Views> views_;
  Extent size_;
  VkFormat format_;
  std::uint32_t layers_;
};

}  // namespace rainbench::gpu
