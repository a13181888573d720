#include "passes/harness/scratch.h"

#include <bit>
#include <cmath>

#include "passes/harness/transfer.h"

namespace rainbench::kernels {

void Scratch::poison(gpu::Recorder& recorder, const Blur& blur) {
  poison_image(recorder, blur.quarter(), blur.format());
  poison_image(recorder, blur.sixteenth(), blur.format());
}

void Scratch::poison(gpu::Recorder& recorder, const StreakPainter& painter) {
  recorder.fill(painter.lists_, std::bit_cast<std::uint32_t>(NAN));
  // The tuned kernels rely on finding their sums and counts at 0, as each frame leaves them.
  if (painter.variant() == Variant::plain) recorder.fill(*painter.sums_, {.uint32{1U << 16}});
}

void Scratch::poison(gpu::Recorder& recorder, const Frame& frame) {
  poison(recorder, frame.painter());
  poison(recorder, frame.lens_);
  for (const gpu::Image* stage : {&frame.after_rain(), &frame.after_splash()})
    poison_image(recorder, *stage, frame.lens_.blur().format());
}

}  // namespace rainbench::kernels
