#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/params/types.h"

namespace rainbench {

// Rows run from the top; texels from the left.
template <class Texel>
class Grid {
 public:
  Grid() = default;
  explicit Grid(Extent size, Texel fill = {}) : size_(size), texels_(size.pixels(), fill) {}

  [[nodiscard]] Extent size() const { return size_; }
  [[nodiscard]] std::uint32_t width() const { return size_.width; }
  [[nodiscard]] std::uint32_t height() const { return size_.height; }

  Texel& at(std::uint32_t x, std::uint32_t y) { return texels_[std::size_t{y} * size_.width + x]; }
  [[nodiscard]] const Texel& at(std::uint32_t x, std::uint32_t y) const {
    return texels_[std::size_t{y} * size_.width + x];
  }
  std::span<Texel> texels() { return texels_; }
  [[nodiscard]] std::span<const Texel> texels() const { return texels_; }

  friend bool operator==(const Grid&, const Grid&) = default;

 private:
  Extent size_;
  std::vector<Texel> texels_;
};

// A grid of what `paint` gives for each x and y, row by row.
template <class Paint>
auto painted(Extent size, const Paint& paint) {
  Grid<std::decay_t<decltype(paint(0U, 0U))>> grid(size);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) grid.at(x, y) = paint(x, y);
  }
  return grid;
}

// The same, of what `change` gives for each texel of another.
template <class Texel>
auto repainted(const Grid<Texel>& grid, const auto& change) {
  return painted(grid.size(), [&](std::uint32_t x, std::uint32_t y) { return change(grid.at(x, y)); });
}

using Rgba = std::array<float, 4>;
using Rgba8 = std::array<std::uint8_t, 4>;

using Image = Grid<Rgba>;        // linear light
using Plane = Grid<float>;       // depth in metres
using NormalPage = Grid<Rgba8>;  // green points down
using FlipBook = std::vector<NormalPage>;
using StreakTexture = Grid<std::uint8_t>;  // 255 is 1

}  // namespace rainbench
