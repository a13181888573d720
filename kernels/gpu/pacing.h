#pragma once

#include <optional>

#include "kernels/gpu/recorder.h"

namespace rainbench::gpu {

// Lets the owner of a command buffer submit it piecemeal while it is recorded.
class Pacing {
 public:
  virtual ~Pacing() = default;

  virtual void before_transfer(std::uint64_t bytes) = 0;
  // Binds and dispatches in the recorder's place.
  virtual void dispatch(const Pipeline& pipeline, VkDescriptorSet set, std::span<const std::byte> push,
                        std::array<std::uint32_t, 3> groups) = 0;

 protected:
  void take_over(Recorder& recorder) { recorder.pacing_ = this; }
};

// Labels, binds and dispatches, with no barrier. A `base` needs a pipeline that was made to take one.
void record_dispatch(Recorder& recorder, const Pipeline& pipeline, VkDescriptorSet set,
                     std::span<const std::byte> push, std::array<std::uint32_t, 3> groups,
                     std::optional<std::array<std::uint32_t, 3>> base = {});

}  // namespace rainbench::gpu
