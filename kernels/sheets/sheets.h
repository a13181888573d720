#pragma once

#include <span>

#include "kernels/common/frames.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

// Rain as three layers of a texture that scrolls over the screen.
class Sheets {
 public:
  Sheets(gpu::Recorder& setup, std::span<const std::uint8_t> streaks, Extent streak_size,
         Variant variant = Variant::tuned);

  // Every pipeline that record() can need.
  static void compile(gpu::Device& device, Format format, Variant variant = Variant::tuned);

  // Throws InputError for a parameter out of range.
  void record(gpu::Recorder& recorder, const Frames& frames, const SheetsParams& params) const;

 private:
  gpu::Image streaks_;
  Variant variant_;
};

}  // namespace rainbench::kernels
