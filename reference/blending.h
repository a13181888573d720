#pragma once

#include <array>

#include "reference/picture.h"

// The error of drawing particles one by one, with premultiplied blending. docs/conformance.md derives it.
namespace rainbench::reference {

// The draws that may touch one pixel, counted by how much of it each surely covers.
class Overlaps {
 public:
  void add(Bounded density);

  // Each draw rounds, and dims the errors of those before it. This many roundings' worth are left in the
  // worst order, which has the faintest draws last.
  [[nodiscard]] double roundings() const;

 private:
  static constexpr std::array least_densities{0.0, 1.0 / 64, 1.0 / 8, 1.0};

  std::array<std::uint32_t, least_densities.size()> counts_{};
};

// veil(), for a frame that is rounded at each of these draws.
Rgb veil_by_blending(const Canvas& canvas, const Rgb& behind, const Vec3& colour, Bounded density,
                     const Overlaps& overlaps);

// How far a port's quad may lie from its streak, in pixels, once the rasteriser has snapped its corners.
double snapping(const Precision& precision);

}  // namespace rainbench::reference
