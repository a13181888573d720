#include "kernels/frame/frame.h"

#include <string>
#include <utility>

#include "kernels/common/dispatch.h"
#include "kernels/copy/copy.h"
#include "kernels/particles/streak_painter.h"
#include "reference/params/tables.h"

namespace rainbench::kernels {

Frame::Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params,
             std::span<const PageTexels> pages, Extent page_size, Variant variant)
    : Frame(setup, size, format, params, Splash(setup, pages, page_size, variant, format), variant) {}

Frame::Frame(gpu::Recorder& setup, const FrameParams& params, const Frame& model)
    : Frame(setup, model.lens_.blur_.size(), model.lens_.blur_.format(), params, model.splash_,
            model.variant_) {}

Frame::Frame(gpu::Recorder& setup, Extent size, Format format, const FrameParams& params, Splash splash,
             Variant variant)
    : variant_(variant),
      rain_(setup, size, params.rain, variant),
      splash_(std::move(splash)),
      lens_(setup, size, format, variant),
      after_rain_(setup, size, gpu::to_vulkan(format)),
      after_splash_(setup, size, gpu::to_vulkan(format)) {}

void Frame::compile(gpu::Device& device, Format format, Variant variant) {
  Particles::compile(device, format, variant);
  if (variant == Variant::tuned) StreakPainter::compile_with_copies(device, region_shaders, format);
  Splash::compile(device, format, variant);
  Lens::compile(device, format, variant);
  compile_copies(device, format);
}

void Frame::resize(gpu::Recorder& setup, Extent size) {
  if (size.pixels() == 0) return;
  setup.keep(std::exchange(
      *this, Frame(setup, size, lens_.blur_.format(), {.rain = rain_.heaviest_}, splash_, variant_)));
}

void Frame::record_lists(gpu::Recorder& recorder, Extent size, const FrameParams& params) const {
  if (!changes_nothing(check_ranges(params.rain))) rain_.record_lists(recorder, size, params.rain);
}

void Frame::record(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                   const FrameParams& params, const std::optional<Shelter>& shelter) const {
  record_stages(recorder, frames, {after_rain_.view(), after_splash_.view()}, depth, params, shelter);
}

void Frame::record_in_place(gpu::Recorder& recorder, const Frames& frames, const Depth& depth,
                            const FrameParams& params, const std::optional<Shelter>& shelter) const {
  try {
    gpu::storage(frames.input);  // for its checks, whichever stages are drawn
  } catch (const gpu::Error& error) {
    throw gpu::Error(std::string("in place, the input is an output too, and ") + error.what());
  }
  record_stages(recorder, frames, frames, depth, params, shelter);
}

void Frame::record_stages(gpu::Recorder& recorder, const Frames& frames, const Frames& between,
                          const Depth& depth, const FrameParams& params,
                          const std::optional<Shelter>& shelter) const {
  check_two_images(frames);
  frame_size(frames, variant_, lens_.blur_.size());
  gpu::storage(frames.output);  // for its checks, which would otherwise come with the last dispatch
  const bool rains = !changes_nothing(check_ranges(params.rain));
  const bool splashes = !changes_nothing(check_ranges(params.splash));
  const bool wet = !changes_nothing(check_ranges(params.lens));

  Frames stage{.output = frames.input, .size = frames.size};
  const auto next_stage = [&](const gpu::ImageView& output) {
    return stage = {stage.output, output, frames.size};
  };
  // The stage before the lens makes its soft copies.
  const Blur* blur = variant_ == Variant::tuned && wet && (rains || splashes) ? &lens_.blur_ : nullptr;
  if (rains)
    rain_.draw(recorder, next_stage(splashes || wet ? between.input : frames.output), depth, params.rain,
               shelter, splashes ? nullptr : blur);
  if (splashes)
    splash_.draw(recorder, next_stage(wet ? between.output : frames.output), params.splash, Walk::backwards,
                 blur);
  if (blur != nullptr) {
    lens_.record_drops(recorder, next_stage(frames.output), params.lens,
                       splashes ? Walk::forwards : Walk::backwards);
  } else if (wet) {
    lens_.record(recorder, next_stage(frames.output), params.lens);
  }
  if (changes_nothing(params)) record_fastest_copy(recorder, frames, lens_.blur_.format());
}

}  // namespace rainbench::kernels
