#pragma once

#include "kernels/lens/lens.h"
#include "kernels/particles/particles.h"
#include "kernels/splash/splash.h"

namespace rainbench::kernels {

// Rain, then splash, then lens, each reading the one before.
class Frame {
 public:
  // `params` are those of the heaviest frame to come.
  Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params,
        std::span<const PageTexels> pages, Extent page_size, Variant variant = Variant::tuned);

  // Shares the flip book of `model`, and has images of its own.
  Frame(gpu::Recorder& setup, const FrameParams& params, const Frame& model);

  void record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
              const FrameParams& params) const;

  [[nodiscard]] const gpu::Image& after_rain() const { return after_rain_; }
  [[nodiscard]] const gpu::Image& after_splash() const { return after_splash_; }
  [[nodiscard]] const StreakPainter& painter() const { return rain_.painter(); }

 private:
  friend struct Scratch;

  Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params, Splash splash,
        Variant variant);

  Variant variant_;
  Particles rain_;
  Splash splash_;
  Lens lens_;
  gpu::Image after_rain_;
  gpu::Image after_splash_;
};

}  // namespace rainbench::kernels
