#include "kernels/copy/copy.h"

namespace rainbench::kernels {
namespace {

constexpr std::string_view general_shader = "copy_tuned";

std::string_view fastest_shader(Extent size, Format format) {
  if (bytes_per_pixel(format) == 4) return "copy_rgba8";
  return size.pixels() > Extent{1920, 1080}.pixels() ? "copy_large" : general_shader;
}

void copy_with(gpu::Recorder& recorder, const Frames& frames, std::string_view shader) {
  const Extent size = frames.input.size;
  check_size(frames, size);
  recorder.dispatch(recorder.device().pipeline(shader),
                    {gpu::sampled(frames.input), gpu::storage(frames.output)}, size, gpu::each_pixel(size));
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
