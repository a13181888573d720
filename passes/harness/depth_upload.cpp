#include "passes/harness/depth_upload.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "support/parallel.h"

namespace rainbench {

VkFormat depth_format_on(const gpu::Device& device, const std::optional<DepthBuffer>& buffer) {
  if (!buffer) return VK_FORMAT_R32_SFLOAT;
  const auto format = static_cast<VkFormat>(buffer->info().vulkan);
  if (!device.offers(format,
                     VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT))
    throw gpu::Unsupported(
        fmt::format("the device has no {} depth buffer that shaders can sample", buffer->info().name));
  if (!device.info().queue_has_graphics)
    throw gpu::Unsupported("the device's compute queue cannot fill a depth buffer, since it has no graphics");
  return format;
}

gpu::Buffer stage_depth(gpu::Device& device, const Plane& metres, const std::optional<DepthBuffer>& buffer) {
  const std::size_t bytes = buffer ? buffer->info().bytes : sizeof(float);
  gpu::Buffer staging(device, metres.size().pixels() * bytes, gpu::Memory::upload);
  parallel_for(metres.height(), [&](std::size_t y) {
    for (std::size_t index = y * metres.width(); index < (y + 1) * metres.width(); ++index) {
      const float distance = metres.texels()[index];
      const std::uint32_t code = buffer ? buffer->encode(distance) : std::bit_cast<std::uint32_t>(distance);
      std::memcpy(&staging.mapped()[index * bytes], &code, bytes);
    }
  });
  return staging;
}

}  // namespace rainbench
