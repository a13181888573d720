#pragma once

#include "kernels/common/frames.h"

namespace rainbench::kernels {

// pipeline_for(), with the shader's IN_PLACE set if the frames are one image. Throws gpu::Undeclared for a
// replacement that does not declare it, since that may read pixels which it has already changed.
const gpu::Pipeline& pipeline_between(gpu::Recorder& recorder, std::string_view shader, const Frames& frames,
                                      gpu::Path path = gpu::Path::general);

// Both pipelines that pipeline_between() can give.
void compile_between(gpu::Device& device, std::string_view shader, gpu::Path path, Format format);

// For whatever may draw a splash. It refuses an idle one too, or a game would fail only at its first hit.
void check_two_images(const Frames& frames);

}  // namespace rainbench::kernels
