#include "passes/own/run/page_array.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "reference/numerics/storage.h"

namespace rainbench::own {
namespace {

gpu::Buffer stage_pages(gpu::Device& device, const FlipBook& pages) {
  std::array<std::uint16_t, 256> halves{};
  for (std::size_t code = 0; code < halves.size(); ++code)
    halves[code] = reference::to_half(static_cast<float>(code) / 255);
  gpu::Buffer staged(device, pages.size() * pages.front().size().pixels() * bytes_per_pixel(Format::rgba16f),
                     gpu::Memory::upload);
  std::byte* next = staged.mapped().data();
  for (const NormalPage& page : pages) {
    for (const Rgba8& codes : page.texels()) {
      const std::array texel{halves[codes[0]], halves[codes[1]], halves[codes[2]], halves[codes[3]]};
      std::memcpy(next, texel.data(), sizeof texel);
      next += sizeof texel;
    }
  }
  return staged;
}

}  // namespace

PageArray::PageArray(gpu::Headless& gpu, const FlipBook& pages) : size_(pages.front().size()) {
  gpu::Device& device = gpu.device();
  const gpu::Api& api = device.api();
  if (std::max(size_.width, size_.height) > device.limits().image_side)
    throw gpu::Unsupported(
        fmt::format("the device's images end at {} pixels a side", device.limits().image_side));
  const auto layers = static_cast<std::uint32_t>(pages.size());
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent{size_.width, size_.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = layers,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  image_ = device.create<VkImage>(api.vkCreateImage, info, api.vkDestroyImage, "create an image");
  VkMemoryRequirements requirements{};
  api.vkGetImageMemoryRequirements(device.handle(), image_.get(), &requirements);
  allocation_ = gpu::Allocation(device, requirements, gpu::Memory::device);
  gpu::check(api.vkBindImageMemory(device.handle(), image_.get(), allocation_.handle(), 0),
             "bind an image's memory");
  const VkImageSubresourceRange all{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layers};
  const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image_.get(),
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                        .format = format,
                                        .subresourceRange = all};
  view_ = device.create<VkImageView>(api.vkCreateImageView, view_info, api.vkDestroyImageView,
                                     "create an image view");

  const gpu::Buffer staged = stage_pages(device, pages);
  gpu.run([&](gpu::Recorder& setup) {
    const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image_.get(),
                                          .subresourceRange = all};
    api.vkCmdPipelineBarrier(setup.commands(), VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1, &to_general);
    const VkBufferImageCopy region{.imageSubresource{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers},
                                   .imageExtent = info.extent};
    api.vkCmdCopyBufferToImage(setup.commands(), staged.handle(), image_.get(), VK_IMAGE_LAYOUT_GENERAL, 1,
                               &region);
  });
}

}  // namespace rainbench::own
