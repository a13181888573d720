#include "kernels/copy/copy.h"

#include "kernels/common/dispatch.h"
#include "reference/params/formats.h"

namespace rainbench::kernels {
namespace {

std::string_view fastest_shader(Extent size, Format format) {
  if (bytes_per_pixel(format) == 4) return "copy_rgba8";
  return size.pixels() > Extent{1920, 1080}.pixels() ? "copy_large" : "copy_tuned";
}

// Between sRGB images the codes can go as they are, with no curve to undo and redo.
Frames as_stored(const Frames& frames) {
  if (frames.input.unorm_view == VK_NULL_HANDLE || frames.output.unorm_view == VK_NULL_HANDLE) return frames;
  const auto codes = [](gpu::ImageView image) {
    image.view = image.unorm_view;
    image.format = VK_FORMAT_R8G8B8A8_UNORM;
    return image;
  };
  return {codes(frames.input), codes(frames.output), frames.size};
}

}  // namespace

void record_fastest_copy(gpu::Recorder& recorder, const Frames& frames, Format format) {
  const Extent size = frame_size(frames, Variant::tuned);
  if (frames.in_place()) return;
  const Frames stored = as_stored(frames);
  recorder.dispatch(pipeline_for(recorder, fastest_shader(size, format), stored.output),
                    {gpu::sampled(stored.input), gpu::storage(stored.output)}, size, gpu::each_pixel(size));
}

void compile_copies(gpu::Device& device, Format format) {
  for (const Extent size : {Extent{1, 1}, Extent{max_side, max_side}}) {
    for (const Format target : {format, info_of(format).stored_as})
      device.pipeline(fastest_shader(size, format), gpu::Path::general, target);
  }
}

}  // namespace rainbench::kernels
