#pragma once

#include <functional>
#include <vector>

#include "kernels/common/frames.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

// How wet the glasses of many players are, each along a timeline that starts from `params.initial`.
class Wetness {
 public:
  using TimelineOf = std::function<Timeline(std::uint32_t player)>;

  // Throws InputError for a parameter out of range.
  Wetness(gpu::Recorder& setup, const WetnessParams& params, const TimelineOf& timeline_of,
          Variant variant = Variant::tuned);

  // Copies the timelines of `model`, which saves encoding millions of them again.
  Wetness(gpu::Recorder& setup, const Wetness& model);

  // Every pipeline that record() can need.
  static void compile(gpu::Device& device, Variant variant = Variant::tuned);

  void record(gpu::Recorder& recorder) const;

  // A row for each player; a column for time 0, each `every` steps, and the end.
  [[nodiscard]] const DeviceTable& table() const { return curves_; }

  // How many dispatches one player's steps are split among.
  [[nodiscard]] std::uint32_t legs() const;

 private:
  struct Inputs {
    gpu::Buffer entries;
    gpu::Buffer first_entries;
    gpu::Buffer carried;
  };

  WetnessParams params_;
  Variant variant_;
  std::uint32_t steps_;
  std::uint32_t steps_per_leg_;
  DeviceTable curves_;
  std::vector<Inputs> inputs_;  // for each part of the table
};

}  // namespace rainbench::kernels
