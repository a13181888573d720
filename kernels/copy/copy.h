#pragma once

#include "kernels/common/frames.h"

namespace rainbench::kernels {

// By the shader that is fastest for frames of this size and format. vkCmdCopyImage is many times slower on
// some devices.
void record_fastest_copy(gpu::Recorder& recorder, const Frames& frames, Format format);

// Every pipeline that record_fastest_copy() can need for this format.
void compile_copies(gpu::Device& device, Format format);

}  // namespace rainbench::kernels
