#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/particles/region_manager.h"
#include "passes/harness/pass.h"
#include "passes/inputs/timeline.h"

namespace rainbench {

inline constexpr std::uint32_t max_sequence_frames = 100000;

// One frame of a sequence.
struct Moment {
  double time = 0;
  double wetness = 0;
  std::vector<kernels::Shift> shifts;  // since the frame before
  Settings settings;                   // of the `frame` pass
};

// Plays a timeline through the `frame` pass. The wetness model drives the lens, and each hit starts a splash.
// A user's pass takes its clock from it, and the parameters of the rain that it follows.
// The camera, its yaw and the wind glide between the entries that name them; all else changes at its entry.
class Sequence {
 public:
  // `settings` are the pass's own, which give the state at time 0, and the wetness model's as "wetness.NAME".
  // Throws InputError.
  Sequence(const Pass& pass, const Settings& settings, std::span<const TimelineEntry> entries,
           std::uint32_t frames, double fps, const Plane* shelter = nullptr);

  Moment next();

  // What decides its frames beside the entries and the values of the pass's parameters. Empty by default.
  [[nodiscard]] const Settings& further_parameters() const { return further_parameters_; }

 private:
  struct Keyframe {
    double time = 0;
    Vec3 value{};
  };
  static Vec3 glide(const std::vector<Keyframe>& keyframes, double time);
  // `entries_`, and one for each step of the model at which the camera gets under the shelter, or out again.
  [[nodiscard]] std::vector<TimelineEntry> with_shelter_crossings(const Plane& shelter, double seconds) const;
  // What the wind has added up to by then, less what the parameter `time` times the velocity gives.
  [[nodiscard]] Vec3 blown_at(double time) const;

  const Pass* pass_;
  Settings own_settings_;
  double fps_;
  Settings settings_;
  Settings further_parameters_;
  FrameParams start_;
  kernels::RegionManager regions_;
  std::vector<TimelineEntry> entries_;
  std::vector<Keyframe> cameras_;
  std::vector<Keyframe> yaws_;
  std::vector<Keyframe> winds_;
  std::vector<Vec3> travels_;   // the integral of the wind, up to each of those
  std::vector<float> wetness_;  // at each step of the model
  double steps_a_second_ = 0;

  std::uint32_t frame_ = 0;
  std::size_t next_entry_ = 0;
  Situation situation_;
  std::optional<double> hit_time_;
};

}  // namespace rainbench
