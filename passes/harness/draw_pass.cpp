#include "passes/harness/draw_pass.h"

#include <algorithm>

#include "kernels/gpu/pacing.h"

namespace rainbench {
namespace {

// A draw is cut into tiles of this side, as a dispatch is into groups.
constexpr std::uint32_t tile_side = 16;

const gpu::Spirv triangle_spirv{
#include <triangle.vert.inc>
};

}  // namespace

gpu::Handle<VkShaderModule> shader_module(const gpu::Device& device, const std::string& name,
                                          const gpu::Spirv& spirv) {
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = std::span(spirv).size_bytes(),
                                      .pCode = spirv.data()};
  return device.create<VkShaderModule>(device.api().vkCreateShaderModule, info,
                                       device.api().vkDestroyShaderModule, "build shader " + name);
}

DrawPass::DrawPass(const gpu::Device& device, VkFormat format, VkAttachmentLoadOp load)
    : device_(&device), calls_(device.handles()), depth_(gpu::holds_depth(format)) {
  const VkAttachmentDescription target{.format = format,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = load,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference only{0, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass =
      depth_ ? VkSubpassDescription{.pDepthStencilAttachment = &only}
             : VkSubpassDescription{.colorAttachmentCount = 1, .pColorAttachments = &only};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 1,
                                    .pAttachments = &target,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  render_pass_ = device.create<VkRenderPass>(calls_.vkCreateRenderPass, info, calls_.vkDestroyRenderPass,
                                             "create a render pass");
}

gpu::Handle<VkPipeline> DrawPass::pipeline(const std::string& name, const gpu::Spirv& fragment_shader,
                                           const std::string& entry, VkPipelineLayout layout,
                                           VkPipelineCreateFlags flags) const {
  const gpu::Handle<VkShaderModule> vertex = shader_module(*device_, name, triangle_spirv);
  const gpu::Handle<VkShaderModule> fragment = shader_module(*device_, name, fragment_shader);
  const std::array<VkPipelineShaderStageCreateInfo, 2> stages{
      {{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .module = vertex.get(),
        .pName = "main"},
       {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_FRAGMENT_BIT,
        .module = fragment.get(),
        .pName = entry.c_str()}}};
  const VkPipelineVertexInputStateCreateInfo no_vertices{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo triangles{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo one_sample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo always_write{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE,
      .depthCompareOp = VK_COMPARE_OP_ALWAYS};
  const VkPipelineColorBlendAttachmentState all_channels{.colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo no_blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &all_channels};
  constexpr std::array set_later{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = set_later.size(),
      .pDynamicStates = set_later.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .flags = flags,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &no_vertices,
                                          .pInputAssemblyState = &triangles,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &one_sample,
                                          .pDepthStencilState = depth_ ? &always_write : nullptr,
                                          .pColorBlendState = depth_ ? nullptr : &no_blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout,
                                          .renderPass = render_pass_.get()};
  VkPipeline made = VK_NULL_HANDLE;
  gpu::check(calls_.vkCreateGraphicsPipelines(device_->handle(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
             "build shader " + name);
  return {device_->owner(), made, device_->api().vkDestroyPipeline};
}

gpu::Handle<VkFramebuffer> DrawPass::framebuffer(VkImageView target, Extent size) const {
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = render_pass_.get(),
                                     .attachmentCount = 1,
                                     .pAttachments = &target,
                                     .width = size.width,
                                     .height = size.height,
                                     .layers = 1};
  return device_->create<VkFramebuffer>(calls_.vkCreateFramebuffer, info, calls_.vkDestroyFramebuffer,
                                        "create a framebuffer");
}

void DrawPass::draw(gpu::Recorder& recorder, VkFramebuffer target, Extent size,
                    const std::function<void()>& bind) const {
  const auto draw_tiles = [&](gpu::Groups base, gpu::Groups part) {
    const std::uint32_t left = base[0] * tile_side, top = base[1] * tile_side;
    const VkRect2D area{
        {static_cast<std::int32_t>(left), static_cast<std::int32_t>(top)},
        {std::min(part[0] * tile_side, size.width - left), std::min(part[1] * tile_side, size.height - top)}};
    const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = render_pass_.get(),
                                      .framebuffer = target,
                                      .renderArea = area};
    const VkViewport whole{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
    calls_.vkCmdBeginRenderPass(recorder.commands(), &begin, VK_SUBPASS_CONTENTS_INLINE);
    bind();
    calls_.vkCmdSetViewport(recorder.commands(), 0, 1, &whole);
    calls_.vkCmdSetScissor(recorder.commands(), 0, 1, &area);
    calls_.vkCmdDraw(recorder.commands(), 3, 1, 0, 0);
    calls_.vkCmdEndRenderPass(recorder.commands());
  };
  const gpu::Groups tiles{gpu::divide_up(size.width, tile_side), gpu::divide_up(size.height, tile_side), 1};
  if (!gpu::Pacing::cuts(recorder, tiles, std::uint64_t{tile_side} * tile_side, draw_tiles))
    draw_tiles({}, tiles);
}

}  // namespace rainbench
