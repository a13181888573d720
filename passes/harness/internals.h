#pragma once

#include "kernels/emitter/emitter.h"
#include "kernels/frame/frame.h"
#include "kernels/wetness/wetness.h"

namespace rainbench::kernels {

// All that the checks and benchmarks need of the installed kernels' private parts.
struct Internals {
  static const StreakPainter& painter(const Particles& rain) { return *rain.painter_; }
  static const StreakPainter& painter(const Frame& frame) { return painter(frame.rain_); }
  static Wetness copy(gpu::Recorder& setup, const Wetness& model) { return {setup, model}; }
  static std::uint32_t legs(const Wetness& wetness) { return wetness.legs(); }

  // What a kernel must write before it reads it, so that a frame cannot live on the one before.
  static void poison(gpu::Recorder& recorder, const Blur& blur);
  static void poison(gpu::Recorder& recorder, const StreakPainter& painter);
  static void poison(gpu::Recorder& recorder, const Frame& frame);
  static void poison(gpu::Recorder& recorder, const Lens& lens) { poison(recorder, lens.blur_); }
  static void poison(gpu::Recorder& recorder, const Particles& rain) { poison(recorder, painter(rain)); }
  static void poison(gpu::Recorder& recorder, const Emitter& rain) { poison(recorder, rain.painter()); }
};

}  // namespace rainbench::kernels
