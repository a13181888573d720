#pragma once

#include <optional>

#include "kernels/gpu/resources.h"
#include "reference/depth_buffer.h"

// A job's depth on the device: in a depth buffer or, without one, as floats in metres.
namespace rainbench {

// Throws gpu::Unsupported if the device lacks the format.
VkFormat depth_format_on(const gpu::Device& device, const std::optional<DepthBuffer>& buffer);

// Host memory that holds the depth, ready to fill any number of images.
gpu::Buffer stage_depth(gpu::Device& device, const Plane& metres, const std::optional<DepthBuffer>& buffer);

}  // namespace rainbench
