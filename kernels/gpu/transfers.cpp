#include <fmt/core.h>

#include <cstring>

#include "kernels/gpu/recorder_state.h"

// The recorder's commands that fill and copy. Each stands between two full barriers.
namespace rainbench::gpu {
namespace {

VkBufferImageCopy band_of(const Image& image, std::uint32_t y, std::uint32_t height, VkDeviceSize offset) {
  return {.bufferOffset = offset,
          .imageSubresource{image.aspect(), 0, 0, 1},
          .imageOffset{0, static_cast<std::int32_t>(y), 0},
          .imageExtent{image.size().width, height, 1}};
}

void before_transfer(Recorder& recorder, std::uint64_t bytes) {
  if (Pacing* pacing = recorder.state().pacing) pacing->before_transfer(bytes);
  recorder.full_barrier();
}

}  // namespace

void Recorder::fill(const Buffer& buffer, std::uint32_t word) {
  before_transfer(*this, buffer.bytes());
  device().api().vkCmdFillBuffer(commands(), buffer.handle(), 0, VK_WHOLE_SIZE, word);
  full_barrier();
}

void Recorder::fill(const Image& image, const VkClearColorValue& colour) {
  before_transfer(*this, image.size().pixels() * image.texel_bytes());
  device().api().vkCmdClearColorImage(commands(), image.handle(), VK_IMAGE_LAYOUT_GENERAL, &colour, 1,
                                      &whole_image);
  full_barrier();
}

void Recorder::upload(const Buffer& buffer, std::span<const std::byte> bytes) {
  if (bytes.size() > buffer.bytes()) {
    throw Error(fmt::format("cannot upload {} bytes to a buffer of {}", bytes.size(), buffer.bytes()));
  }
  if (!bytes.empty()) copy(state_->stage(bytes), buffer, std::array{VkBufferCopy{0, 0, bytes.size()}});
}

void Recorder::upload(const Image& image, std::span<const std::byte> texels) {
  copy(state_->stage(texels), image);
}

void Recorder::copy(const Buffer& from, const Image& to) {
  if (const std::size_t needed = to.size().pixels() * to.layers() * to.texel_bytes();
      from.bytes() != needed) {
    throw Error(fmt::format("cannot upload {} bytes to an image of {}", from.bytes(), needed));
  }
  VkBufferImageCopy region = band_of(to, 0, to.size().height, 0);
  region.imageSubresource.layerCount = to.layers();
  before_transfer(*this, from.bytes());
  device().api().vkCmdCopyBufferToImage(commands(), from.handle(), to.handle(), VK_IMAGE_LAYOUT_GENERAL, 1,
                                        &region);
  full_barrier();
}

void Recorder::copy(const Buffer& from, const Buffer& to, std::span<const VkBufferCopy> regions) {
  if (regions.empty()) return;
  before_transfer(*this, std::min(from.bytes(), to.bytes()));
  // The validation layer compares every two regions of one command.
  constexpr std::size_t most_regions = 32;
  for (std::size_t first = 0; first < regions.size(); first += most_regions) {
    device().api().vkCmdCopyBuffer(commands(), from.handle(), to.handle(),
                                   static_cast<std::uint32_t>(std::min(most_regions, regions.size() - first)),
                                   &regions[first]);
  }
  full_barrier();
}

void Recorder::copy(const Image& from, const Image& to) {
  const VkImageSubresourceLayers layer{from.aspect(), 0, 0, 1};
  const VkImageCopy whole{layer, {}, layer, {}, {from.size().width, from.size().height, 1}};
  before_transfer(*this, from.size().pixels() * from.texel_bytes());
  device().api().vkCmdCopyImage(commands(), from.handle(), VK_IMAGE_LAYOUT_GENERAL, to.handle(),
                                VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
  full_barrier();
}

void Recorder::copy_rows(const Image& from, std::span<const std::uint32_t> rows, const Buffer& to) {
  const std::size_t row_bytes = from.size().width * from.texel_bytes();
  std::vector<VkBufferImageCopy> bands;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && rows[i] == rows[i - 1] + 1) {
      ++bands.back().imageExtent.height;
    } else {
      bands.push_back(band_of(from, rows[i], 1, i * row_bytes));
    }
  }
  if (bands.empty()) return;
  before_transfer(*this, to.bytes());
  device().api().vkCmdCopyImageToBuffer(commands(), from.handle(), VK_IMAGE_LAYOUT_GENERAL, to.handle(),
                                        static_cast<std::uint32_t>(bands.size()), bands.data());
  full_barrier();
}

const Buffer& Recorder::State::stage(std::span<const std::byte> bytes) {
  const Buffer& buffer = staging.emplace_back(*device, bytes.size(), Memory::upload);
  std::memcpy(buffer.mapped().data(), bytes.data(), bytes.size());
  return buffer;
}

}  // namespace rainbench::gpu
