#pragma once

#include <vulkan/vulkan.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

// Stands in for a game's renderer: plain Vulkan through the ordinary loader, with nothing from rainbench.
class Engine {
 public:
  static constexpr std::size_t frames_in_flight = 2;
  static constexpr VkFormat colour_format = VK_FORMAT_R8G8B8A8_UNORM;
  static constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

  struct Texture {
    VkImage image;
    VkImageView view;
  };

  // The images of one window size. Only `result` has STORAGE usage.
  struct Targets {
    VkExtent2D size;
    Texture scene;
    Texture depth;
    Texture result;
    VkFramebuffer framebuffer;
  };

  struct Frame {
    std::size_t slot;  // among the frames in flight
    VkCommandBuffer commands;
  };

  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  // Waits for the frame that last used the next slot.
  Frame begin_frame();
  void submit(const Frame& frame);
  void wait_until_idle() const;

  // They last as long as the engine does.
  Targets make_targets(const Frame& frame, VkExtent2D size);

  // A black sky at depth 0, and a black wall over the left half of `size`. It leaves the scene and its depth
  // in read-only layouts, visible to compute shaders.
  void draw_scene(const Frame& frame, const Targets& targets, VkExtent2D size, float wall_depth) const;

  // The result's RGBA8 pixels, once the frame has run.
  std::span<const std::uint32_t> download(const Frame& frame, const Targets& targets);

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkPipelineCache pipeline_cache = VK_NULL_HANDLE;

 private:
  template <class Object, class Info, class Create, class Destroy>
  Object own(Create create, const Info& info, Destroy destroy);
  void open_device();
  void make_render_pass();
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);
  Texture make_texture(VkExtent2D size, VkFormat format, VkImageUsageFlags usage);

  std::uint32_t queue_family_ = 0;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkRenderPass render_pass_ = VK_NULL_HANDLE;
  std::array<VkCommandBuffer, frames_in_flight> commands_{};
  std::array<VkFence, frames_in_flight> finished_{};
  std::size_t frames_begun_ = 0;
  std::vector<std::function<void()>> clean_up_;
};
