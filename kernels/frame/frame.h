#pragma once

#include "kernels/lens/lens.h"
#include "kernels/particles/particles.h"
#include "kernels/splash/splash.h"

namespace rainbench::kernels {

// Whether the output would be the input, so that the pass can be left out.
constexpr bool changes_nothing(const FrameParams& params) {
  return changes_nothing(params.rain) && changes_nothing(params.splash) && changes_nothing(params.lens);
}

// Rain, then splash, then lens, each reading the one before. A stage that changes nothing is left out, and if
// all are, the frame is copied.
class Frame {
 public:
  // `params` are those of the heaviest frame to come.
  Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params,
        std::span<const PageTexels> pages, Extent page_size, Variant variant = Variant::tuned);

  // Shares the flip book of `model`, and has images of its own.
  Frame(gpu::Recorder& setup, const FrameParams& params, const Frame& model);

  // Every pipeline that record() can need, at any size.
  static void compile(gpu::Device& device, Format format, Variant variant = Variant::tuned);

  // Makes images for frames up to this size. `setup` keeps the old ones for the frames in flight.
  void resize(gpu::Recorder& setup, Extent size);

  // As Particles::record_lists.
  void record_lists(gpu::Recorder& recorder, Extent size, const FrameParams& params) const;

  // Checks the parameters and sizes before it records anything.
  void record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth, const FrameParams& params,
              const std::optional<Shelter>& shelter = {}) const;

  // The same picture, but only one stage moves the frame, and the others change it where it lies. So both
  // images need SAMPLED and STORAGE usage, and the input is lost.
  void record_in_place(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                       const FrameParams& params, const std::optional<Shelter>& shelter = {}) const;

  // After record(), each holds its stage's result only if a later stage was drawn too. The last writes the
  // output.
  [[nodiscard]] const gpu::Image& after_rain() const { return after_rain_; }
  [[nodiscard]] const gpu::Image& after_splash() const { return after_splash_; }

  [[nodiscard]] const Particles& rain() const { return rain_; }
  [[nodiscard]] const Lens& lens() const { return lens_; }

 private:
  Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params, Splash splash,
        Variant variant);

  // The rain writes `between.input`, and the splash `between.output`, unless it is the last stage.
  void record_stages(gpu::Recorder& recorder, const Frames& frames, const Frames& between, const Depth& depth,
                     const FrameParams& params, const std::optional<Shelter>& shelter) const;

  Variant variant_;
  Particles rain_;
  Splash splash_;
  Lens lens_;
  gpu::Image after_rain_;
  gpu::Image after_splash_;
};

}  // namespace rainbench::kernels
