#pragma once

#include <array>

#include "kernels/common/frames.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

// The arguments of vkCmdBindVertexBuffers() and vkCmdDraw(): x, y and z as three bindings, each of
// VK_FORMAT_R32_SFLOAT with a stride of 4 bytes.
struct VertexStreams {
  std::array<VkBuffer, 3> buffers{};
  std::array<VkDeviceSize, 3> offsets{};
  std::uint32_t count = 0;
};

// Where every particle of every slot is, from the camera.
class Positions {
 public:
  // Takes `count` and `regions`.
  Positions(gpu::Device& device, const ParticleParams& params, Variant variant = Variant::tuned);

  // Every pipeline that record() can need.
  static void compile(gpu::Device& device, Variant variant = Variant::tuned);

  // Throws InputError for a parameter out of range, and gpu::Error for another count or regions.
  void record(gpu::Recorder& recorder, const ParticleParams& params) const;

  // A row for each particle; columns x, y and z of each slot in turn.
  [[nodiscard]] const DeviceTable& table() const { return table_; }

  // One slot's particles in one part of the table. Throws gpu::Error if there is no such slot or part.
  [[nodiscard]] VertexStreams vertices(std::uint32_t slot, std::size_t part = 0) const;

 private:
  DeviceTable table_;
  Variant variant_;
};

}  // namespace rainbench::kernels
