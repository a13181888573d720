#include "engine.h"

#include <stdexcept>
#include <string>

namespace {

constexpr VkImageSubresourceRange colour_range{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

void check(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan failed with VkResult " + std::to_string(result));
}

std::uint32_t compute_family(VkPhysicalDevice physical) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  for (std::uint32_t family = 0; family < count; ++family) {
    if ((families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) return family;
  }
  throw std::runtime_error("the device has no compute queue");
}

VkBufferImageCopy all_of(const Engine::Texture& texture) {
  return {.imageSubresource{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = texture.size};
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
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
  check(vkCreateInstance(&instance_info, nullptr, &instance));
  std::uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");

  const std::uint32_t family = compute_family(physical);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
  // The one feature that the kernels need.
  const VkPhysicalDeviceFeatures features{.shaderStorageImageWriteWithoutFormat = VK_TRUE};
  const VkDeviceCreateInfo device_info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue_info,
                                       .pEnabledFeatures = &features};
  check(vkCreateDevice(physical, &device_info, nullptr, &device));
  vkGetDeviceQueue(device, family, 0, &queue_);

  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = family};
  const VkCommandBufferAllocateInfo commands_info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = own<VkCommandPool>(vkCreateCommandPool, pool_info, vkDestroyCommandPool),
      .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &commands_info, &commands));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin));
}

Engine::~Engine() {
  for (; !clean_up_.empty(); clean_up_.pop_back()) clean_up_.back()();
  vkDestroyDevice(device, nullptr);
  vkDestroyInstance(instance, nullptr);
}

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

Engine::Texture Engine::make_texture(std::uint32_t width, std::uint32_t height, VkImageUsageFlags usage) {
  Texture texture{.size{width, height, 1}};
  const VkImageCreateInfo image_info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = VK_FORMAT_R8G8B8A8_UNORM,
                                     .extent = texture.size,
                                     .mipLevels = 1,
                                     .arrayLayers = 1,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = usage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                              VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  texture.image = own<VkImage>(vkCreateImage, image_info, vkDestroyImage);
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, texture.image, &needs);
  check(vkBindImageMemory(device, texture.image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  const VkImageViewCreateInfo view_info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = texture.image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = image_info.format,
                                        .subresourceRange = colour_range};
  texture.view = own<VkImageView>(vkCreateImageView, view_info, vkDestroyImageView);

  const std::size_t count = std::size_t{width} * height;
  const VkBufferCreateInfo staging_info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = count * sizeof(std::uint32_t),
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  texture.staging = own<VkBuffer>(vkCreateBuffer, staging_info, vkDestroyBuffer);
  vkGetBufferMemoryRequirements(device, texture.staging, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device, texture.staging, memory, 0));
  void* mapped = nullptr;
  check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  texture.pixels = {static_cast<std::uint32_t*>(mapped), count};

  const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = any_access,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .image = texture.image,
                                        .subresourceRange = colour_range};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &to_general);
  return texture;
}

void Engine::barrier() const {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, any_access, any_access};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                       nullptr, 0, nullptr);
}

void Engine::upload(const Texture& texture) const {
  const VkBufferImageCopy region = all_of(texture);
  vkCmdCopyBufferToImage(commands, texture.staging, texture.image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  barrier();
}

void Engine::download(const Texture& texture) const {
  const VkBufferImageCopy region = all_of(texture);
  barrier();
  vkCmdCopyImageToBuffer(commands, texture.image, VK_IMAGE_LAYOUT_GENERAL, texture.staging, 1, &region);
  barrier();
}

void Engine::submit_and_wait() const {
  check(vkEndCommandBuffer(commands));
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE));
  check(vkQueueWaitIdle(queue_));
}
