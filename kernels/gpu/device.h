#pragma once

#include <memory>

#include "kernels/gpu/api.h"
#include "kernels/gpu/device_info.h"
#include "kernels/gpu/errors.h"
#include "reference/params/types.h"

namespace rainbench::gpu {

class Allocator;
class Pipeline;
enum class Path;

// A Vulkan 1.1 device, with shaderStorageImageWriteWithoutFormat enabled if it has that. The caller keeps it
// alive.
struct DeviceHandles {
  PFN_vkGetInstanceProcAddr load = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  bool debug_labels = false;         // VK_EXT_debug_utils is enabled
  bool pipeline_statistics = false;  // VK_KHR_pipeline_executable_properties is enabled
  VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
  Allocator* allocator =
      nullptr;                // kernels/memory/allocator.h; without one, each resource allocates for itself
  bool format_lists = false;  // Vulkan 1.2 is in use, or VK_KHR_image_format_list is enabled
};

enum class Sampling {
  clamped,         // bilinear, in texel coordinates
  repeating,       // bilinear, in shares of the texture
  fetched,         // nearest and clamped, for formats that cannot be filtered
  clamped_shares,  // bilinear, in shares of the texture
  fetched_repeating,
  trilinear,  // in shares; these two alone reach the levels above 0
  trilinear_repeating,
};

constexpr bool blends_levels(Sampling sampling) { return sampling >= Sampling::trilinear; }
constexpr bool filters(Sampling sampling) {
  return sampling != Sampling::fetched && sampling != Sampling::fetched_repeating;
}

// What the kernels need of a device: its functions, limits, samplers and pipelines. Use it from one thread.
class Device {
 public:
  explicit Device(const DeviceHandles& handles);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const Api& api() const;
  [[nodiscard]] VkDevice handle() const { return handles().device; }
  [[nodiscard]] const DeviceHandles& handles() const;
  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] const DeviceLimits& limits() const { return info().limits; }
  [[nodiscard]] const Owner& owner() const;

  // Whether images of the format have all these features.
  [[nodiscard]] bool offers(VkFormat format, VkFormatFeatureFlags features) const;

  // Throws Unsupported if shaders cannot write this format here.
  void check_storable(Format format) const;

  // Compiles on first use, for the format of the frames that the shader writes. Throws Unsupported if the
  // device cannot store that.
  const Pipeline& pipeline(std::string_view shader, Path path = {}, Format target = Format::rgba16f);

  template <class Object, class Info, class Create>
  Handle<Object> create(Create function, const Info& info, typename Handle<Object>::Destroy destroy,
                        std::string_view action) const {
    Object object = VK_NULL_HANDLE;
    check(function(handle(), &info, nullptr, &object), action);
    return {owner(), object, destroy};
  }

  struct State;  // opaque outside the library
  [[nodiscard]] State& state() const { return *state_; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace rainbench::gpu
