#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/gpu/shader.h"
#include "kernels/tuning/tuning.h"

namespace rainbench::gpu {

// As embedded_shaders(), but compiled with SHAPED (common.glsl).
std::span<const EmbeddedFile> shaped_shaders();

}  // namespace rainbench::gpu

namespace rainbench::kernels {

// A shader whose shape may be chosen.
struct Tunable {
  std::string name;  // those that start with it, such as its "_packed", take the same shape
  Shape usual;       // as the embedded shader has it
  std::string rule;  // what `allows` asks, beyond what any shape must be
  bool (*allows)(const Shape&);

  [[nodiscard]] bool takes(const Shape& shape) const;

  // Both throw InputError that says what it would take.
  void check(const Shape& shape) const;
  [[nodiscard]] gpu::ShaderOverrides shaders_in(const Shape& shape) const;
};

// The copy is not among them, since it is the unit that the others are measured in.
const std::vector<Tunable>& tunables();
// Throws InputError with the nearest name.
const Tunable& find_tunable(std::string_view name);

// "4x1 patches of 4x8, 2x2 runs, band 128"
std::string to_string(const Shape& shape);
// Every shape in one line; empty without any.
std::string to_string(const Tuning& tuning);

inline constexpr int tuning_version = 1;  // of its file

}  // namespace rainbench::kernels
