#include "kernels/frame/frame.h"

#include <utility>

namespace rainbench::kernels {

Frame::Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params,
             std::span<const PageTexels> pages, Extent page_size, Variant variant)
    : Frame(setup, size, format, params, Splash(setup, pages, page_size, variant, format), variant) {}

Frame::Frame(gpu::Recorder& setup, const FrameParams& params, const Frame& model)
    : Frame(setup, model.lens_.blur().size(), model.lens_.blur().format(), params, model.splash_,
            model.variant_) {}

Frame::Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params, Splash splash,
             Variant variant)
    : variant_(variant),
      rain_(setup, size, params.rain, variant),
      splash_(std::move(splash)),
      lens_(setup, size, format, variant),
      after_rain_(setup, size, gpu::to_vulkan(format)),
      after_splash_(setup, size, gpu::to_vulkan(format)) {}

void Frame::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                   const FrameParams& params) const {
  const Frames splashed{after_rain_.view(), after_splash_.view()};
  const Frames seen{after_splash_.view(), frames.output};
  rain_.record(recorder, {frames.input, after_rain_.view()}, depth, params.rain);
  const bool both_show = params.splash.age < params.splash.duration && params.lens.wetness > 0;
  if (variant_ == Variant::tuned && both_show) {
    splash_.record_with_blur(recorder, splashed, params.splash, lens_.blur(), Walk::backwards);
    lens_.record_drops(recorder, seen, params.lens, Walk::forwards);
  } else {
    splash_.record(recorder, splashed, params.splash, Walk::backwards);
    lens_.record(recorder, seen, params.lens);
  }
}

}  // namespace rainbench::kernels
