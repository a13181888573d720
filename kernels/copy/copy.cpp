#include "kernels/copy/copy.h"

namespace rainbench::kernels {
namespace {

constexpr std::string_view general_shader = "copy_tuned";

std::string_view fastest_shader(Extent size, Format format) {
  if (bytes_per_pixel(format) == 4) return "copy_rgba8";
  return size.pixels() > Extent{1920, 1080}.pixels() ? "copy_large" : general_shader;
}

// Between sRGB images the codes can go as they are, with no curve to undo and redo.
Frames as_stored(const Frames& frames) {
  if (frames.input.unorm_view == VK_NULL_HANDLE || frames.output.unorm_view == VK_NULL_HANDLE) return frames;
  const auto codes = [](gpu::ImageView image) {
    image.view = image.unorm_view;
    image.format = VK_FORMAT_R8G8B8A8_UNORM;
    return image;
  };
  Frames stored = frames;
  stored.input = codes(frames.input);
  stored.output = codes(frames.output);
  return stored;
}

void copy_with(gpu::Recorder& recorder, const Frames& frames, std::string_view shader) {
  const Extent size = frames.input.size;
  check_size(frames, size);
  const Frames stored = as_stored(frames);
  recorder.dispatch(recorder.device().pipeline(shader),
                    {gpu::sampled(stored.input), gpu::storage(stored.output)}, size, gpu::each_pixel(size));
}

}  // namespace

void record_copy(gpu::Recorder& recorder, const Frames& frames) {
  copy_with(recorder, frames, general_shader);
}

void record_fastest_copy(gpu::Recorder& recorder, const Frames& frames, Format format) {
  const gpu::Device& device = recorder.device();
  const std::string_view fastest = fastest_shader(frames.input.size, format);
  // A replacement for the general shader alone serves every frame.
  copy_with(recorder, frames,
            device.replaces(general_shader) && !device.replaces(fastest) ? general_shader : fastest);
}

}  // namespace rainbench::kernels
