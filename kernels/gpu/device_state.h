#pragma once

#include <tuple>

#include "kernels/gpu/pipeline.h"
#include "kernels/memory/allocator.h"

namespace rainbench::gpu {

// Not installed. The checks and benchmarks reach in to replace shaders, lower limits and lend memory.
struct Device::State {
  // Whether it was given a shader of this name that differs from the embedded one.
  [[nodiscard]] bool replaces(std::string_view shader) const;
  [[nodiscard]] Spirv spirv_of(std::string_view shader) const;
  // Compiles nothing.
  const ShaderInterface& interface_of(std::string_view shader);
  // Formats that give the same one share their pipelines.
  [[nodiscard]] Format compiled_for(Format target) const;
  // Destroys the pipelines of the shaders that change, so no recorded work may still need them.
  void reshape(ShaderOverrides next);

  DeviceHandles handles;
  Owner owner;
  Api api;
  DeviceInfo info;  // kernels that are made after its limits are lowered split their work to fit
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint64_t allocated_bytes = 0;  // of device memory, by the buffers and images that are alive
  ShaderOverrides replacements;       // set before any pipeline is made
  ShaderOverrides shaped;             // a tuning's, for the shaders that are not replaced
  std::map<Sampling, Handle<VkSampler>> samplers;
  std::map<std::tuple<Path, Format, bool>, std::map<std::string, Pipeline, std::less<>>> pipelines;
  std::map<std::string, ShaderInterface, std::less<>> interfaces;
};

// Device::pipeline() for two of our shaders that draw a mesh. `drawing` names the vertex shader, and may
// differ between calls only in its depth test.
const Pipeline& mesh_pipeline(Device& device, std::string_view fragment, Drawing drawing,
                              Constants constants);

// A whole allocation from the driver, mapped unless it is Memory::device. Throws Unsupported without room.
MemoryBlock allocate_block(const Device& device, VkDeviceSize bytes, Memory memory, std::uint32_t type);

}  // namespace rainbench::gpu
