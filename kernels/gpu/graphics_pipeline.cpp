#include "kernels/gpu/pipeline.h"
#include "kernels/gpu/resources.h"

// The parts of a pipeline that only a draw has: its attachments, in the GENERAL layout, and the fixed
// functions.
namespace rainbench::gpu {
namespace {

VkAttachmentDescription attachment(VkFormat format, VkAttachmentLoadOp load) {
  return {.format = format,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .loadOp = load,
          .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
          .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
          .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
          .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
          .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
}

VkPipelineColorBlendAttachmentState blending(const Drawing& drawing) {
  const VkBlendFactor kept =
      drawing.blend >= Blend::add ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  return {.blendEnable = drawing.blend != Blend::none ? VK_TRUE : VK_FALSE,
          .srcColorBlendFactor = drawing.blend == Blend::alpha || drawing.blend == Blend::add_by_alpha
                                     ? VK_BLEND_FACTOR_SRC_ALPHA
                                     : VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = kept,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = kept,
          .colorWriteMask = drawing.keeps_alpha ? 0x7U : 0xfU};
}

}  // namespace

void Pipeline::make_render_pass(const Device& device) {
  const Drawing& drawing = info_.drawing;
  if (drawing.blend != Blend::none &&
      !device.offers(drawing.target,
                     VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
    throw Unsupported("shader " + name() + " blends, and the device cannot in its target's format");
  const VkFormat tested = drawing.mesh ? drawing.mesh->tested_depth : VK_FORMAT_UNDEFINED;
  const std::array attachments{attachment(drawing.target, drawing.load),
                               attachment(tested, VK_ATTACHMENT_LOAD_OP_LOAD)};
  const VkAttachmentReference target{0, VK_IMAGE_LAYOUT_GENERAL}, depth{1, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass =
      holds_depth(drawing.target)
          ? VkSubpassDescription{.pDepthStencilAttachment = &target}
          : VkSubpassDescription{.colorAttachmentCount = 1,
                                 .pColorAttachments = &target,
                                 .pDepthStencilAttachment = holds_depth(tested) ? &depth : nullptr};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = holds_depth(tested) ? 2U : 1U,
                                    .pAttachments = attachments.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  render_pass_ = device.create<VkRenderPass>(device.api().vkCreateRenderPass, info,
                                             device.api().vkDestroyRenderPass, "create a render pass");
}

VkResult Pipeline::make_graphics(const Device& device,
                                 std::span<const VkPipelineShaderStageCreateInfo> stages,
                                 VkPipeline& made) const {
  const bool depth = holds_depth(info_.drawing.target);
  const Mesh mesh = info_.drawing.mesh.value_or(Mesh{});
  const VkPipelineVertexInputStateCreateInfo vertices{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = static_cast<std::uint32_t>(mesh.buffers.size()),
      .pVertexBindingDescriptions = mesh.buffers.data(),
      .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(mesh.attributes.size()),
      .pVertexAttributeDescriptions = mesh.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo primitives{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = mesh.topology};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo one_sample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth_test{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = depth ? VK_TRUE : VK_FALSE,
      .depthCompareOp = depth ? VK_COMPARE_OP_ALWAYS : mesh.passes_if};
  const VkPipelineColorBlendAttachmentState colour = blending(info_.drawing);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &colour};
  constexpr std::array set_later{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = set_later.size(),
      .pDynamicStates = set_later.data()};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .flags = info_.flags,
      .stageCount = static_cast<std::uint32_t>(stages.size()),
      .pStages = stages.data(),
      .pVertexInputState = &vertices,
      .pInputAssemblyState = &primitives,
      .pViewportState = &viewport,
      .pRasterizationState = &raster,
      .pMultisampleState = &one_sample,
      .pDepthStencilState = depth || holds_depth(mesh.tested_depth) ? &depth_test : nullptr,
      .pColorBlendState = depth ? nullptr : &blend,
      .pDynamicState = &dynamic,
      .layout = layout_.get(),
      .renderPass = render_pass_.get()};
  return device.api().vkCreateGraphicsPipelines(device.handle(), device.handles().pipeline_cache, 1, &info,
                                                nullptr, &made);
}

}  // namespace rainbench::gpu
