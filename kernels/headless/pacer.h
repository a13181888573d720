#pragma once

#include "kernels/gpu/recorder_state.h"

namespace rainbench::gpu {

// Systems reset a GPU that spends 0.5 to 2 s on one submission. Ours stay far below that.
inline constexpr double longest_submission_seconds = 0.1;

// Makes gl_NumWorkGroups a constant, so that a slice of a dispatch sees the whole. Throws Unsupported for a
// shader that uses it in any way but to load it or a component that a constant names.
Spirv with_fixed_grid(std::string_view name, const Spirv& spirv, Groups groups);

// Cuts what one recorder records into short submissions: between commands where they add up, and within a
// dispatch or draw that may be long by itself.
class Pacer : public Pacing {
 public:
  // `submit` runs what has been recorded, begins the command buffer anew, and gives the seconds that the
  // device took.
  Pacer(Recorder& recorder, double bytes_per_second, std::function<double()> submit);

  // Throws Unsupported for one that is too long by itself.
  void before_transfer(std::uint64_t bytes) override;
  void pace(const Pipeline& pipeline, Groups groups, const Part& record) override;

 private:
  void make_room(double seconds);

  Recorder* recorder_;
  double bytes_per_second_;
  std::function<double()> submit_;
  double pending_seconds_ = 0;
};

}  // namespace rainbench::gpu
