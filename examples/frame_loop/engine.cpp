#include "engine.h"

#include <stdexcept>
#include <string>

namespace {

void check(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan failed with VkResult " + std::to_string(result));
}

std::uint32_t graphics_family(VkPhysicalDevice physical) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  for (std::uint32_t family = 0; family < count; ++family) {
    if ((families[family].queueFlags & needed) == needed) return family;
  }
  throw std::runtime_error("the device has no queue for graphics and compute");
}

void memory_barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkAccessFlags written,
                    VkPipelineStageFlags to, VkAccessFlags used) {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
  vkCmdPipelineBarrier(commands, from, to, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

template <class Object, class Info, class Create, class Destroy>
Object Engine::own(Create create, const Info& info, Destroy destroy) {
  Object object = VK_NULL_HANDLE;
  check(create(device, &info, nullptr, &object));
  clean_up_.emplace_back([this, destroy, object] { destroy(device, object, nullptr); });
  return object;
}

Engine::Engine() {
  open_device();
  make_render_pass();
  // A game would fill it from a file.
  const VkPipelineCacheCreateInfo cache_info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  pipeline_cache = own<VkPipelineCache>(vkCreatePipelineCache, cache_info, vkDestroyPipelineCache);

  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = queue_family_};
  const VkCommandBufferAllocateInfo commands_info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = own<VkCommandPool>(vkCreateCommandPool, pool_info, vkDestroyCommandPool),
      .commandBufferCount = frames_in_flight};
  check(vkAllocateCommandBuffers(device, &commands_info, commands_.data()));
  const VkFenceCreateInfo signalled{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr,
                                    VK_FENCE_CREATE_SIGNALED_BIT};
  for (VkFence& fence : finished_) fence = own<VkFence>(vkCreateFence, signalled, vkDestroyFence);
}

Engine::~Engine() {
  for (; !clean_up_.empty(); clean_up_.pop_back()) clean_up_.back()();
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

void Engine::open_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
  check(vkCreateInstance(&instance_info, nullptr, &instance));
  std::uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");

  queue_family_ = graphics_family(physical);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = queue_family_,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  VkPhysicalDeviceFeatures offered{};
  vkGetPhysicalDeviceFeatures(physical, &offered);
  const VkPhysicalDeviceFeatures features{.shaderStorageImageWriteWithoutFormat =
                                              offered.shaderStorageImageWriteWithoutFormat};
  const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue_info,
                                       .pEnabledFeatures = &features};
  check(vkCreateDevice(physical, &device_info, nullptr, &device));
  vkGetDeviceQueue(device, queue_family_, 0, &queue_);
}

void Engine::make_render_pass() {
  const auto attachment = [](VkFormat format, VkImageLayout afterwards) {
    return VkAttachmentDescription{.format = format,
                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                   .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                   .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                   .finalLayout = afterwards};
  };
  const std::array attachments{attachment(colour_format, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL),
                               attachment(depth_format, VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL)};
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{
      .colorAttachmentCount = 1, .pColorAttachments = &colour, .pDepthStencilAttachment = &depth};
  constexpr VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                           VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                           VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkAccessFlags drawn =
      VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
  constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  // The frame before may still be reading both images, and the weather is about to.
  const std::array dependencies{
      VkSubpassDependency{VK_SUBPASS_EXTERNAL, 0, drawing | compute, drawing, drawn, drawn},
      VkSubpassDependency{0, VK_SUBPASS_EXTERNAL, drawing, compute, drawn, VK_ACCESS_SHADER_READ_BIT}};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .attachmentCount = attachments.size(),
                                    .pAttachments = attachments.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass,
                                    .dependencyCount = dependencies.size(),
                                    .pDependencies = dependencies.data()};
  render_pass_ = own<VkRenderPass>(vkCreateRenderPass, info, vkDestroyRenderPass);
}

Engine::Frame Engine::begin_frame() {
  const std::size_t slot = frames_begun_++ % frames_in_flight;
  check(vkWaitForFences(device, 1, &finished_[slot], VK_TRUE, UINT64_MAX));
  check(vkResetFences(device, 1, &finished_[slot]));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_[slot], &begin));
  return {slot, commands_[slot]};
}

void Engine::submit(const Frame& frame) {
  check(vkEndCommandBuffer(frame.commands));
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &frame.commands};
  check(vkQueueSubmit(queue_, 1, &info, finished_[frame.slot]));
}

void Engine::wait_until_idle() const { check(vkQueueWaitIdle(queue_)); }

VkDeviceMemory Engine::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(physical, &memory);
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1U) == 0 || (memory.memoryTypes[type].propertyFlags & flags) != flags)
      continue;
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
    return own<VkDeviceMemory>(vkAllocateMemory, info, vkFreeMemory);
  }
  throw std::runtime_error("the device has no suitable memory");
}

Engine::Texture Engine::make_texture(VkExtent2D size, VkFormat format, VkImageUsageFlags usage) {
  const VkImageCreateInfo image_info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = format,
                                     .extent{size.width, size.height, 1},
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = usage};
  auto* const image = own<VkImage>(vkCreateImage, image_info, vkDestroyImage);
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, image, &needs);
  check(vkBindImageMemory(device, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  const VkImageAspectFlags aspect =
      format == depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange{aspect, 0, 1, 0, 1}};
  return {image, own<VkImageView>(vkCreateImageView, view_info, vkDestroyImageView)};
}

// So that a GPU may compress them, all are attachments, and only the result is a storage image.
Engine::Targets Engine::make_targets(const Frame& frame, VkExtent2D size) {
  Targets targets{
      .size = size,
      .scene =
          make_texture(size, colour_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT),
      .depth = make_texture(size, depth_format,
                            VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT),
      .result = make_texture(size, colour_format,
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
                                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT)};
  const std::array views{targets.scene.view, targets.depth.view};
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = render_pass_,
                                     .attachmentCount = views.size(),
                                     .pAttachments = views.data(),
                                     .width = size.width,
                                     .height = size.height,
                                     .layers = 1};
  targets.framebuffer = own<VkFramebuffer>(vkCreateFramebuffer, info, vkDestroyFramebuffer);

  const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = targets.result.image,
                                        .subresourceRange{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(frame.commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, nullptr, 0, nullptr, 1, &to_general);
  return targets;
}

void Engine::draw_scene(const Frame& frame, const Targets& targets, VkExtent2D size, float wall_depth) const {
  const std::array<VkClearValue, 2> zeros{};
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = render_pass_,
                                    .framebuffer = targets.framebuffer,
                                    .renderArea{{0, 0}, size},
                                    .clearValueCount = zeros.size(),
                                    .pClearValues = zeros.data()};
  vkCmdBeginRenderPass(frame.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  const VkClearAttachment wall{.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT,
                               .clearValue{.depthStencil{wall_depth, 0}}};
  const VkClearRect left_half{{{0, 0}, {size.width / 2, size.height}}, 0, 1};
  vkCmdClearAttachments(frame.commands, 1, &wall, 1, &left_half);
  vkCmdEndRenderPass(frame.commands);
}

std::span<const std::uint32_t> Engine::download(const Frame& frame, const Targets& targets) {
  const std::size_t count = std::size_t{targets.size.width} * targets.size.height;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = count * sizeof(std::uint32_t),
                                .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  auto* const buffer = own<VkBuffer>(vkCreateBuffer, info, vkDestroyBuffer);
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, buffer, memory, 0));
  void* mapped = nullptr;
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));

  const VkBufferImageCopy all{.imageSubresource{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                              .imageExtent{targets.size.width, targets.size.height, 1}};
  memory_barrier(frame.commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                 VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT);
  vkCmdCopyImageToBuffer(frame.commands, targets.result.image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1, &all);
  memory_barrier(frame.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
                 VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  return {static_cast<const std::uint32_t*>(mapped), count};
}
