#pragma once

#include <optional>
#include <functional>

#include "kernels/gpu/recorder.h"

namespace rainbench::gpu {

using Groups = std::array<std::uint32_t, 3>;

// Lets the owner of a command buffer submit it piecemeal while it is recorded.
class Pacing {
 public:
  using Part = std::function<void(Groups base, Groups groups)>;

  virtual ~Pacing() = default;

  virtual void before_transfer(std::uint64_t bytes) = 0;
  // Binds and dispatches in the recorder's place.
  virtual void dispatch(const Pipeline& pipeline, VkDescriptorSet set, std::span<const std::byte> push,
                        Groups groups) = 0;
  // If the work may be long, has `part` record it a part at a time. Else the caller records it whole.
  virtual bool cut(Groups groups, std::uint64_t group_items, const Part& part) = 0;

  // These two are for work that others record into a recorder's command buffer: before it, and after.
  static bool cuts(Recorder& recorder, Groups groups, std::uint64_t group_items, const Part& part) {
    return recorder.pacing_ != nullptr && recorder.pacing_->cut(groups, group_items, part);
  }
  static void report(Recorder& recorder, const Pipeline& pipeline) {
    if (recorder.observer_) recorder.observer_(pipeline);
  }

 protected:
  void take_over(Recorder& recorder) { recorder.pacing_ = this; }
};

// Labels, binds and dispatches, with no barrier. A `base` needs a pipeline that was made to take one.
void record_dispatch(Recorder& recorder, const Pipeline& pipeline, VkDescriptorSet set,
                     std::span<const std::byte> push, std::array<std::uint32_t, 3> groups,
                     std::optional<std::array<std::uint32_t, 3>> base = {});

}  // namespace rainbench::gpu
