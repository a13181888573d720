#include <fmt/core.h>

#include <algorithm>

#include "kernels/gpu/recorder_state.h"

namespace rainbench::gpu {
namespace {

// A dispatch's barrier reaches only dispatches, so a draw has one on either side, for all that it may touch.
constexpr VkPipelineStageFlags drawing_stages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT |
    VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT |
    VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
constexpr VkAccessFlags drawing_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT |
                                         VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
constexpr VkAccessFlags drawing_uses =
    drawing_writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT |
    VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT;

// A draw as groups, which the pacer may record a few at a time: tiles of the covering triangle, or runs of a
// mesh's instances or vertices.
class Slices {
 public:
  Slices(const Pipeline& pipeline, const Geometry& geometry, Extent size)
      : tile_(pipeline.shader().footprint), whole_{geometry.vertices, geometry.instances}, size_(size) {
    const Drawing& drawing = pipeline.info().drawing;
    if (!drawing.mesh) {
      groups = groups_for(pipeline, each_pixel(size));
      tiled_ = true;
    } else if (drawing.mesh->in_slices && !geometry.indirect && drawing.load == VK_ATTACHMENT_LOAD_OP_LOAD) {
      constexpr std::uint32_t whole_primitives = 6;  // vertices, of any list
      if (geometry.instances > 1) {
        instances_ = std::max(tile_[0] / std::max(geometry.vertices / whole_primitives, 1U), 1U);
        groups[0] = divide_up(geometry.instances, instances_);
      } else if (drawing.mesh->topology != VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP) {
        vertices_ = tile_[0] * whole_primitives;
        groups[0] = std::max(divide_up(geometry.vertices, vertices_), 1U);
      }
    }
  }

  [[nodiscard]] VkRect2D area(Groups base, Groups part) const {
    if (!tiled_) return {{}, {size_.width, size_.height}};
    const std::uint32_t left = base[0] * tile_[0], top = base[1] * tile_[1];
    return {
        {static_cast<std::int32_t>(left), static_cast<std::int32_t>(top)},
        {std::min(part[0] * tile_[0], size_.width - left), std::min(part[1] * tile_[1], size_.height - top)}};
  }

  [[nodiscard]] VkDrawIndirectCommand range(Groups base, Groups part) const {
    VkDrawIndirectCommand range{whole_.vertexCount, whole_.instanceCount, base[0] * vertices_,
                                base[0] * instances_};
    if (vertices_ > 0)
      range.vertexCount = std::min(part[0] * vertices_, range.vertexCount - range.firstVertex);
    if (instances_ > 0)
      range.instanceCount = std::min(part[0] * instances_, range.instanceCount - range.firstInstance);
    return range;
  }

  Groups groups{1, 1, 1};

 private:
  Groups tile_;
  VkDrawIndirectCommand whole_;
  Extent size_;
  bool tiled_ = false;
  std::uint32_t vertices_ = 0;  // of a group, if it is cut that way
  std::uint32_t instances_ = 0;
};

}  // namespace

void Recorder::State::draw(const Pipeline& pipeline, std::span<const Binding> bindings,
                           std::span<const std::byte> push, const ImageView& target,
                           const Geometry& geometry) {
  check_arguments(pipeline, bindings, push.size(), true);
  if (!device->limits().can_draw(target.size))
    throw Unsupported(
        fmt::format("the device draws at most {} pixels a side", device->limits().framebuffer_side));
  barrier(drawing_stages, drawing_writes, drawing_stages, drawing_uses);
  const Slices slices(pipeline, geometry, target.size);
  launch(pipeline, bindings, push, slices.groups, [&](Groups base, Groups part) {
    const Api& api = device->api();
    const VkClearValue zeros{};
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = pipeline.render_pass_.get(),
                                      .framebuffer = framebuffer(pipeline, target, geometry.depth.view),
                                      .renderArea = slices.area(base, part),
                                      .clearValueCount = 1,
                                      .pClearValues = &zeros};
    const VkViewport whole{
        0, 0, static_cast<float>(target.size.width), static_cast<float>(target.size.height), 0, 1};
    api.vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    api.vkCmdSetViewport(commands, 0, 1, &whole);
    api.vkCmdSetScissor(commands, 0, 1, &begin.renderArea);
    constexpr VkDeviceSize start = 0;
    for (std::uint32_t index = 0; index < geometry.buffers.size(); ++index)
      api.vkCmdBindVertexBuffers(commands, index, 1, &geometry.buffers[index], &start);
    if (geometry.indirect) {
      api.vkCmdDrawIndirect(commands, geometry.indirect->buffer, geometry.indirect->offset, 1, 0);
    } else {
      const auto [vertices, instances, first_vertex, first_instance] = slices.range(base, part);
      if (geometry.indices == VK_NULL_HANDLE) {
        api.vkCmdDraw(commands, vertices, instances, first_vertex, first_instance);
      } else {
        api.vkCmdBindIndexBuffer(commands, geometry.indices, 0, VK_INDEX_TYPE_UINT16);
        api.vkCmdDrawIndexed(commands, vertices, instances, first_vertex, 0, first_instance);
      }
    }
    api.vkCmdEndRenderPass(commands);
  });
  barrier(drawing_stages, drawing_writes, drawing_stages, drawing_uses);
  if (observer) observer(pipeline);
}

}  // namespace rainbench::gpu
