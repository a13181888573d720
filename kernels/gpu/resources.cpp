#include "kernels/gpu/resources.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernels/gpu/recorder.h"
#include "reference/params/formats.h"

namespace rainbench::gpu {
namespace {

bool holds_stencil(VkFormat format) {
  return format == VK_FORMAT_D16_UNORM_S8_UINT || format == VK_FORMAT_D24_UNORM_S8_UINT ||
         format == VK_FORMAT_D32_SFLOAT_S8_UINT;
}

// Beyond sampling and transfers.
VkImageUsageFlags usage_of(const Device& device, Extent size, VkFormat format, Access access) {
  const bool drawable = device.limits().can_draw(size);
  if (holds_depth(format))
    return drawable ? VkImageUsageFlags{VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT} : 0;
  const VkImageUsageFlags attachment =
      drawable && device.offers(format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT)
          ? VkImageUsageFlags{VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}
          : 0;
  if (access == Access::drawn) return attachment;
  if (access == Access::read_only) return 0;
  return VK_IMAGE_USAGE_STORAGE_BIT |
         (find_format(format) != nullptr || access == Access::any ? attachment : 0);
}

}  // namespace

Buffer::Buffer(Device& device, std::uint64_t bytes, Memory memory, VkBufferUsageFlags more_usage)
    : bytes_(bytes) {
  const Api& api = device.api();
  // Vulkan has no empty buffers.
  constexpr std::uint64_t least_bytes = 16;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = std::max(bytes, least_bytes),
                                .usage = more_usage | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  buffer_ = device.create<VkBuffer>(api.vkCreateBuffer, info, api.vkDestroyBuffer, "create a buffer");
  allocation_ = Allocation(device, handle(), memory);
  if (memory != Memory::device) mapped_ = {allocation_.mapped(), bytes};
}

VkFormat to_vulkan(Format format) { return static_cast<VkFormat>(info_of(format).vulkan); }

bool holds_depth(VkFormat format) {
  return format == VK_FORMAT_D16_UNORM || format == VK_FORMAT_X8_D24_UNORM_PACK32 ||
         format == VK_FORMAT_D32_SFLOAT || holds_stencil(format);
}

Image::Image(Recorder& setup, Extent size, VkFormat format, Access access,
             std::optional<std::uint32_t> layers, std::uint32_t levels)
    : size_(size), format_(format), layers_(layers.value_or(1)) {
  Device& device = setup.device();
  const Api& api = device.api();
  if (size.pixels() == 0) throw Error(fmt::format("an image of {}x{} is empty", size.width, size.height));
  if (std::max(size.width, size.height) > device.limits().image_side) {
    throw Unsupported(fmt::format("an image of {}x{} exceeds the device's limit of {} pixels a side",
                                  size.width, size.height, device.limits().image_side));
  }
  const FormatInfo* frame = find_format(format);
  if (frame != nullptr && (access == Access::read_write || access == Access::any))
    device.check_storable(frame->format);
  // Few devices store sRGB, so such an image is UNORM, and only the view that is sampled decodes.
  const VkFormat stored = frame != nullptr ? to_vulkan(frame->stored_as) : format;
  // Without the list, AMD and Intel GPUs do not compress an image whose views differ in format.
  const std::array viewed{stored, format};
  const VkImageFormatListCreateInfo list{.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO,
                                         .viewFormatCount = viewed.size(),
                                         .pViewFormats = viewed.data()};
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .pNext = stored != format && device.handles().format_lists ? &list : nullptr,
      .flags = stored != format ? VkImageCreateFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = stored,
      .extent{size.width, size.height, 1},
      .mipLevels = levels,
      .arrayLayers = layers_,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage_of(device, size, format, access) | VK_IMAGE_USAGE_SAMPLED_BIT |
               VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  image_ = device.create<VkImage>(api.vkCreateImage, info, api.vkDestroyImage, "create an image");
  allocation_ = Allocation(device, handle());

  const auto view_as = [&](VkFormat seen, VkImageSubresourceRange range, bool array) {
    const VkImageViewUsageCreateInfo not_stored{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
        .usage = info.usage & ~VkImageUsageFlags{VK_IMAGE_USAGE_STORAGE_BIT}};
    const VkImageViewCreateInfo view_info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = seen != stored ? &not_stored : nullptr,
        .image = handle(),
        .viewType = array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .format = seen,
        .subresourceRange = range};
    return device.create<VkImageView>(api.vkCreateImageView, view_info, api.vkDestroyImageView,
                                      "create an image view");
  };
  const auto add_views = [&](VkImageSubresourceRange range, bool array) {
    views_.push_back({view_as(format, range, array),
                      stored != format ? view_as(stored, range, array) : Handle<VkImageView>()});
  };
  add_views({aspect(), 0, 1, 0, layers_}, layers.has_value());
  if (levels > 1) add_views({aspect(), 0, levels, 0, layers_}, layers.has_value());
  for (std::uint32_t index = 0; levels > 1 && index < levels * layers_; ++index)
    add_views({aspect(), index / layers_, 1, index % layers_, 1}, false);

  const VkImageMemoryBarrier to_general{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = handle(),
      .subresourceRange{holds_stencil(format) ? aspect() | VK_IMAGE_ASPECT_STENCIL_BIT : aspect(), 0, levels,
                        0, layers_}};
  api.vkCmdPipelineBarrier(setup.commands(), VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &to_general);
}

ImageView Image::view_of(const Views& views, std::uint32_t level) const {
  const Extent size{std::max(size_.width >> level, 1U), std::max(size_.height >> level, 1U)};
  return {views.usual.get(), size, format_, views.unorm.get()};
}

VkImageAspectFlags Image::aspect() const {
  return holds_depth(format_) ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

std::size_t Image::texel_bytes() const {
  if (const FormatInfo* frame = find_format(format_)) return bytes_per_pixel(frame->format);
  switch (format_) {
    case VK_FORMAT_R8_UNORM:
      return 1;
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_R16_SFLOAT:
    case VK_FORMAT_R16_UINT:
      return 2;
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT:
    case VK_FORMAT_R16G16_SFLOAT:
    case VK_FORMAT_R32_SFLOAT:
    case VK_FORMAT_R32_UINT:
      return 4;
    case VK_FORMAT_R32G32B32A32_SFLOAT:
      return 16;
    default:
      throw Error(fmt::format("the texel size of VkFormat {} is unknown", static_cast<int>(format_)));
  }
}

}  // namespace rainbench::gpu
