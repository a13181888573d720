#include "passes/harness/internals.h"

#include <bit>
#include <cmath>

#include "passes/harness/transfer.h"

namespace rainbench::kernels {

void Internals::poison(gpu::Recorder& recorder, const Blur& blur) {
  poison_image(recorder, blur.quarter(), blur.format());
  poison_image(recorder, blur.sixteenth(), blur.format());
}

void Internals::poison(gpu::Recorder& recorder, const StreakPainter& painter) {
  recorder.fill(painter.lists_, std::bit_cast<std::uint32_t>(NAN));
  // Not the counts, which each frame leaves at 0 for the next.
  if (painter.sums_) recorder.fill(*painter.sums_, {.uint32{1U << 16}});
}

void Internals::poison(gpu::Recorder& recorder, const Frame& frame) {
  poison(recorder, frame.rain_);
  poison(recorder, frame.lens_);
  for (const gpu::Image* stage : {&frame.after_rain(), &frame.after_splash()})
    poison_image(recorder, *stage, frame.lens_.blur_.format());
}

}  // namespace rainbench::kernels
