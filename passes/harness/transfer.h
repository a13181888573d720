#pragma once

#include <span>

#include "kernels/common/frames.h"
#include "kernels/headless/headless.h"
#include "reference/depth_buffer.h"
#include "reference/output.h"

// Between the host's images and tables and the device's.
namespace rainbench {

// Host memory that holds the image in the format, ready to fill any number of images.
gpu::Buffer stage_image(gpu::Device& device, const Image& image, Format format);

// The same for a depth: in a depth buffer or, without one, as floats in metres.
gpu::Buffer stage_depth(gpu::Device& device, const Plane& metres, const std::optional<DepthBuffer>& buffer);
// Throws gpu::Unsupported if the device lacks the format.
VkFormat depth_format_on(const gpu::Device& device, const std::optional<DepthBuffer>& buffer);

std::vector<std::span<const Rgba8>> texels_of(const FlipBook& pages);

Output read_image(gpu::Headless& gpu, const std::string& name, const gpu::Image& image, Format format,
                  RowSample sample);
Output read_table(gpu::Headless& gpu, const std::string& name, const kernels::DeviceTable& table,
                  std::uint32_t channels, RowSample sample);

// NaN where the format has it; else a colour and alpha that no test image holds throughout.
void poison_image(gpu::Recorder& recorder, const gpu::Image& image, Format format);
// Whether a texel that read_image() gave is still that poison. With floats, a NaN that was computed counts
// too.
bool holds_poison(std::span<const float, 4> texel, Format format);
void poison_table(gpu::Recorder& recorder, const kernels::DeviceTable& table);

}  // namespace rainbench
