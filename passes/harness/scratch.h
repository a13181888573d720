#pragma once

#include "kernels/emitter/emitter.h"
#include "kernels/frame/frame.h"

namespace rainbench::kernels {

// Poisons what a kernel must write before it reads it, so that a frame cannot live on the one before.
struct Scratch {
  static void poison(gpu::Recorder& recorder, const Blur& blur);
  static void poison(gpu::Recorder& recorder, const StreakPainter& painter);
  static void poison(gpu::Recorder& recorder, const Frame& frame);
  static void poison(gpu::Recorder& recorder, const Lens& lens) { poison(recorder, lens.blur()); }
  static void poison(gpu::Recorder& recorder, const Particles& rain) { poison(recorder, rain.painter()); }
  static void poison(gpu::Recorder& recorder, const Emitter& rain) { poison(recorder, rain.painter()); }
};

}  // namespace rainbench::kernels
