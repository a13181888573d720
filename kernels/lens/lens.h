#pragma once

#include "kernels/blur/blur.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

// Whether the output would be the input, so that the pass can be left out.
constexpr bool changes_nothing(const LensParams& params) {
  return params.wetness == 0 || params.opacity == 0;
}

// Rain on the player's glasses.
class Lens {
 public:
  Lens(gpu::Recorder& setup, Extent size, Format format, Variant variant = Variant::tuned)
      : blur_(setup, size, format, variant), variant_(variant) {}

  // Every pipeline that record() can need, at any size.
  static void compile(gpu::Device& device, Format format, Variant variant = Variant::tuned);

  // Makes images for frames up to this size. `setup` keeps the old ones for the frames in flight.
  void resize(gpu::Recorder& setup, Extent size);

  // The blur, then the drops. Throws InputError for a parameter out of range.
  void record(gpu::Recorder& recorder, const Frames& frames, const LensParams& params) const;

  // The input's soft copies, as the last frame with any wetness left them.
  [[nodiscard]] const Blur& blur() const { return blur_; }

 private:
  friend class Frame;

  // The drops alone, once the blur's copies are filled from the same input.
  void record_drops(gpu::Recorder& recorder, const Frames& frames, const LensParams& params, Walk walk) const;

  Blur blur_;
  Variant variant_;
};

}  // namespace rainbench::kernels
