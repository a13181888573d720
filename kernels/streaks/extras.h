#pragma once

#include "kernels/common/dispatch.h"
#include "reference/params/effects.h"

namespace rainbench::kernels {

inline constexpr const char* extras_shader = "streak_extras";

// `Extras` of extras.glsl.
struct Extras {
  Float3 colour{};
  alignas(8) Float2 tested_line{1, 0};
  Float2 texels_a_metre{};
  Float2 camera_texel{};
  Float2 height_line{};
  Float2 shelter_size{};
};

// Leaves the tested line to the caller. Throws InputError for a shelter whose two heights are not finite.
Extras extras_of(const ParticleParams& params, const std::optional<Shelter>& shelter);

// Makes them the buffer's content for the commands that follow.
void record_extras(gpu::Recorder& recorder, const gpu::Buffer& buffer, const Extras& extras);

// The path that a shader must take. Throws gpu::Unsupported for a replacement that would ignore the shelter.
gpu::Path shelter_path(gpu::Device& device, std::string_view shader, bool sheltered);

}  // namespace rainbench::kernels
