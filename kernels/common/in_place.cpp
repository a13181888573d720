#include "kernels/common/in_place.h"

#include <fmt/core.h>

#include "kernels/gpu/undeclared.h"

namespace rainbench::kernels {

const gpu::Pipeline& pipeline_between(gpu::Recorder& recorder, std::string_view shader, const Frames& frames,
                                      gpu::Path path) {
  gpu::Device& device = recorder.device();
  if (!frames.in_place()) return pipeline_for(recorder, shader, frames.output, path);
  if (device.interface_of(shader).takes_in_place)
    return pipeline_for(recorder, shader, frames.output, path | gpu::Path::in_place);
  if (!device.replaces(shader)) return pipeline_for(recorder, shader, frames.output, path);
  throw gpu::Undeclared(fmt::format(
      "shader {} does not say that it can work in place: declare IN_PLACE of common/common.glsl", shader));
}

void compile_between(gpu::Device& device, std::string_view shader, gpu::Path path, Format format) {
  device.pipeline(shader, path, format);
  if (device.interface_of(shader).takes_in_place) device.pipeline(shader, path | gpu::Path::in_place, format);
}

void check_two_images(const Frames& frames) {
  if (frames.in_place())
    throw gpu::Error(
        "the splash reads pixels far from their own, so it cannot work in place: give two images");
}

}  // namespace rainbench::kernels
