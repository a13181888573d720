#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "kernels/gpu/device.h"

namespace rainbench::kernels {

// How a group lies over its tile, and in what order the tiles are drawn. Pairs are across and down.
struct Shape {
  std::uint32_t patch_width = 4;               // of the 32 pixels that a run of 32 invocations covers at once
  std::array<std::uint32_t, 2> patches{1, 1};  // for each run
  std::array<std::uint32_t, 2> runs{1, 1};     // for each group
  std::uint32_t band = 0;                      // tiles go down each column of so many pixels; 0 is row by row

  [[nodiscard]] std::uint32_t pixels_each() const { return patches[0] * patches[1]; }
  [[nodiscard]] std::uint32_t group_size() const { return 32 * runs[0] * runs[1]; }
  [[nodiscard]] Extent tile() const {
    return {patch_width * patches[0] * runs[0], 32 / patch_width * patches[1] * runs[1]};
  }
  auto operator<=>(const Shape&) const = default;
};

// What `rainbench tune` finds.
struct Tuning {
  std::string device;                   // the name of the one that it was found on
  std::map<std::string, Shape> shapes;  // by shader; the others keep their own
};

// From the text of its file. Throws InputError with the key at fault.
Tuning parse_tuning(std::string_view json);

// Call it before the kernels are compiled, since it destroys the pipelines of the shaders that change. Throws
// InputError for a shape that its shader cannot take.
void apply_tuning(gpu::Device& device, const Tuning& tuning);

}  // namespace rainbench::kernels
