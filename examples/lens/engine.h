#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

// Stands in for a game's renderer: plain Vulkan through the ordinary loader, with nothing from rainbench.
class Engine {
 public:
  struct Texture {
    VkImage image;
    VkImageView view;
    VkExtent3D size;
    VkBuffer staging;
    std::span<std::uint32_t> pixels;  // the staging buffer, as RGBA8
  };

  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // These record into `commands`. A texture stays in VK_IMAGE_LAYOUT_GENERAL. It is a colour attachment,
  // since some GPUs compress nothing else.
  Texture make_texture(std::uint32_t width, std::uint32_t height, VkImageUsageFlags usage);
  void upload(const Texture& texture) const;
  void download(const Texture& texture) const;

  void submit_and_wait() const;

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;

 private:
  template <class Object, class Info, class Create, class Destroy>
  Object own(Create create, const Info& info, Destroy destroy);
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);
  void barrier() const;

  VkQueue queue_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> clean_up_;
};
