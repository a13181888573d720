#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "kernels/gpu/api.h"
#include "kernels/gpu/device_info.h"
#include "kernels/gpu/errors.h"
#include "reference/params/types.h"

namespace rainbench::gpu {

class Allocator;
class Pipeline;
enum class Path;
struct ShaderInterface;

using Spirv = std::vector<std::uint32_t>;

// SPIR-V by shader name ("lens_tuned"), to use in place of the embedded.
using ShaderOverrides = std::map<std::string, Spirv, std::less<>>;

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

inline constexpr std::uint32_t most_descriptor_sets = 32;

enum class Sampling {
  clamped,         // bilinear, in texel coordinates
  repeating,       // bilinear, in shares of the texture
  fetched,         // nearest and clamped, for formats that cannot be filtered
  clamped_shares,  // bilinear, in shares of the texture
  fetched_repeating,
};

constexpr bool filters(Sampling sampling) {
  return sampling != Sampling::fetched && sampling != Sampling::fetched_repeating;
}

// What the kernels need of a device: its functions, limits, samplers and pipelines. Use it from one thread.
class Device {
 public:
  explicit Device(const DeviceHandles& handles, ShaderOverrides overrides = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const Api& api() const { return api_; }
  [[nodiscard]] VkDevice handle() const { return handles_.device; }
  [[nodiscard]] const DeviceHandles& handles() const { return handles_; }
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const DeviceLimits& limits() const { return info_.limits; }
  [[nodiscard]] VkSampler sampler(Sampling sampling) const;
  [[nodiscard]] const VkPhysicalDeviceMemoryProperties& memory_properties() const { return memory_; }

  // Lowers the limits that kernels made from now on respect, so that any device can exercise their splits.
  void restrict_limits(const DeviceLimits& limits) { info_.limits = limits; }

  // After a wait has run out: see Owner.
  void abandon() { owner_.abandoned = true; }
  [[nodiscard]] bool abandoned() const { return owner_.abandoned; }
  [[nodiscard]] const Owner& owner() const { return owner_; }

  // Whether images of the format have all these features.
  [[nodiscard]] bool offers(VkFormat format, VkFormatFeatureFlags features) const;

  // Throws Unsupported if shaders cannot write this format here.
  void check_storable(Format format) const;

  // The format that pipelines which write `target` are compiled for. Formats that share one share their
  // pipelines.
  [[nodiscard]] Format compiled_for(Format target) const;

  // Compiles on first use, for the format of the frames that the shader writes. Throws Unsupported if the
  // device cannot store that.
  const Pipeline& pipeline(std::string_view shader, Path path = {}, Format target = Format::rgba16f);

  // Whether it was given a shader of this name that differs from the embedded one.
  [[nodiscard]] bool replaces(std::string_view shader) const;

  // For apply_tuning() of kernels/tuning/tuning.h: these stand in for the embedded shaders that are not
  // replaced. It destroys the pipelines of those that change, so no recorded work may still need them.
  void reshape(ShaderOverrides shaped);

  // Compiles nothing.
  const ShaderInterface& interface_of(std::string_view shader);

  // Device memory held by the buffers and images that are alive.
  [[nodiscard]] std::uint64_t allocated_bytes() const { return allocated_bytes_; }

  template <class Object, class Info, class Create>
  Handle<Object> create(Create function, const Info& info, typename Handle<Object>::Destroy destroy,
                        std::string_view action) const {
    Object object = VK_NULL_HANDLE;
    check(function(handle(), &info, nullptr, &object), action);
    return {owner_, object, destroy};
  }

 private:
  friend class Allocation;
  friend class DryRun;
  friend class Recycler;

  [[nodiscard]] Spirv spirv_of(std::string_view shader) const;

  DeviceHandles handles_;
  Owner owner_;
  Api api_;
  DeviceInfo info_;
  VkPhysicalDeviceMemoryProperties memory_{};
  ShaderOverrides overrides_;
  ShaderOverrides shaped_;
  std::map<Sampling, Handle<VkSampler>> samplers_;
  std::map<std::tuple<Path, Format, bool>, std::map<std::string, std::unique_ptr<Pipeline>, std::less<>>>
      pipelines_;
  std::map<std::string, std::unique_ptr<ShaderInterface>, std::less<>> interfaces_;
  std::uint64_t allocated_bytes_ = 0;
};

}  // namespace rainbench::gpu
