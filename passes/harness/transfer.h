#pragma once

#include <bit>
#include <span>

#include "kernels/emitter/emitter.h"
#include "kernels/frame/frame.h"
#include "kernels/headless/headless.h"
#include "reference/depth_buffer.h"
#include "reference/output.h"

// Between the host's images and tables and the device's.
namespace rainbench {

template <class Item>
std::span<Item> items_in(const gpu::Buffer& buffer) {
  return {reinterpret_cast<Item*>(buffer.mapped().data()), buffer.bytes() / sizeof(Item)};
}

// Host memory that holds the image in the format, ready to fill any number of images.
gpu::Buffer stage_image(gpu::Device& device, const Image& image, Format format);

// The same for a depth: in a depth buffer or, without one, as floats in metres.
gpu::Buffer stage_depth(gpu::Device& device, const Plane& metres, const std::optional<DepthBuffer>& buffer);
// Throws gpu::Unsupported if the device lacks the format.
VkFormat depth_format_on(const gpu::Device& device, const std::optional<DepthBuffer>& buffer);

Output read_image(gpu::Headless& gpu, const std::string& name, const gpu::Image& image, Format format,
                  RowSample sample);
struct ColumnLayout {
  std::uint32_t first_row;
  std::uint32_t rows;
  std::uint32_t stride;  // floats from a column to the next
};
// Fills those of the output's rows that the buffer holds.
void read_columns(gpu::Headless& gpu, const gpu::Buffer& buffer, ColumnLayout layout, Output& output);
Output read_table(gpu::Headless& gpu, const std::string& name, const kernels::DeviceTable& table,
                  std::uint32_t channels, RowSample sample);

// NaN where the format has it; else a colour and alpha that no test image holds throughout.
void poison_image(gpu::Recorder& recorder, const gpu::Image& image, Format format);
// Whether a texel that read_image() gave is still that poison. With floats, a NaN that was computed counts
// too.
bool holds_poison(std::span<const float, 4> texel, Format format);
void poison_table(gpu::Recorder& recorder, const kernels::DeviceTable& table);

// What a kernel must write before it reads it, so that a frame cannot live on the one before.
void poison_scratch(gpu::Recorder& recorder, const kernels::Blur& blur);
void poison_scratch(gpu::Recorder& recorder, const kernels::Lens& lens);
void poison_scratch(gpu::Recorder& recorder, const kernels::Frame& frame);
template <class Rain>
  requires requires(const Rain& rain) { rain.painter(); }
void poison_scratch(gpu::Recorder& recorder, const Rain& rain) {
  recorder.fill(rain.painter().lists(), std::bit_cast<std::uint32_t>(NAN));
  // Not the counts, which each frame leaves at 0 for the next.
  if (const auto& sums = rain.painter().sums()) recorder.fill(*sums, {.uint32{1U << 16}});
}

}  // namespace rainbench
