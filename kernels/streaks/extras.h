#pragma once

#include "kernels/common/dispatch.h"

namespace rainbench::kernels {

// `Extras` of extras.glsl.
struct Extras {
  Float3 colour{};
  alignas(8) Float2 tested_line{1, 0};
};

inline constexpr const char* extras_shader = "streak_extras";

// Makes them the buffer's content for the commands that follow.
inline void record_extras(gpu::Recorder& recorder, const gpu::Buffer& buffer, const Extras& extras) {
  recorder.dispatch(recorder.device().pipeline(extras_shader), {gpu::storage(buffer)}, extras, gpu::Items{});
}

}  // namespace rainbench::kernels
