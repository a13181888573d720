#pragma once

#include <functional>

#include "kernels/gpu/pipeline.h"
#include "kernels/gpu/recorder.h"

namespace rainbench::gpu {

// Lets the owner of a command buffer submit it piecemeal while it is recorded.
class Pacing {
 public:
  using Part = std::function<void(const Pipeline& pipeline, Groups base, Groups groups)>;

  virtual ~Pacing() = default;

  virtual void before_transfer(std::uint64_t bytes) = 0;
  // Has `record` record a dispatch or a draw: whole or, if it may be long, a part at a time.
  virtual void pace(const Pipeline& pipeline, Groups groups, const Part& record) = 0;

 protected:
  void take_over(Recorder& recorder) { recorder.pacing_ = this; }
};

}  // namespace rainbench::gpu
