#include "kernels/gpu/pipeline.h"
#include "kernels/gpu/resources.h"

// The parts of a pipeline that only a draw has: one target in the GENERAL layout, and the fixed functions.
namespace rainbench::gpu {

void Pipeline::make_render_pass(const Device& device) {
  const VkAttachmentDescription target{.format = info_.drawing.target,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = info_.drawing.load,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference only{0, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass =
      holds_depth(target.format)
          ? VkSubpassDescription{.pDepthStencilAttachment = &only}
          : VkSubpassDescription{.colorAttachmentCount = 1, .pColorAttachments = &only};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = 1,
                                    .pAttachments = &target,
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  render_pass_ = device.create<VkRenderPass>(device.api().vkCreateRenderPass, info,
                                             device.api().vkDestroyRenderPass, "create a render pass");
}

VkResult Pipeline::make_graphics(const Device& device,
                                 std::span<const VkPipelineShaderStageCreateInfo> stages,
                                 VkPipeline& made) const {
  const bool depth = holds_depth(info_.drawing.target);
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
                                          .flags = info_.flags,
                                          .stageCount = static_cast<std::uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &no_vertices,
                                          .pInputAssemblyState = &triangles,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &one_sample,
                                          .pDepthStencilState = depth ? &always_write : nullptr,
                                          .pColorBlendState = depth ? nullptr : &no_blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_.get(),
                                          .renderPass = render_pass_.get()};
  return device.api().vkCreateGraphicsPipelines(device.handle(), device.handles().pipeline_cache, 1, &info,
                                                nullptr, &made);
}

}  // namespace rainbench::gpu
