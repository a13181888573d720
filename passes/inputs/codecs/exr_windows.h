#pragma once

#include <ImathBox.h>
#include <ImfForward.h>

#include <algorithm>

#include "passes/inputs/image_files.h"

// An EXR stores its data window, and shows its display window.
namespace rainbench::codecs {

inline Extent extent_of(const Imath::Box2i& window) {
  return {static_cast<std::uint32_t>(window.size().x + 1), static_cast<std::uint32_t>(window.size().y + 1)};
}

inline Imath::Box2i overlap(const Imath::Box2i& one, const Imath::Box2i& other) {
  return {{std::max(one.min.x, other.min.x), std::max(one.min.y, other.min.y)},
          {std::min(one.max.x, other.max.x), std::min(one.max.y, other.max.y)}};
}

// Reads the first and last rows, to refuse a file that is cut off, or whose header lies, before its size is
// allocated.
void check_ends(Imf::InputPart& part, const std::string& channel);

// The pixels that are both stored and shown. Warns if they do not fill the image.
Imath::Box2i visible_window(const Imf::Header& header, const Remarks& remarks);

// Crops or pads a grid that covers `from` to cover `to`.
template <class Texel>
Grid<Texel> reframed(Grid<Texel> grid, const Imath::Box2i& from, const Imath::Box2i& to, Texel fill = {}) {
  if (from == to) return grid;
  Grid<Texel> result(extent_of(to), fill);
  const Imath::Box2i both = overlap(from, to);
  for (int y = both.min.y; y <= both.max.y; ++y) {
    std::copy_n(&grid.at(both.min.x - from.min.x, y - from.min.y), extent_of(both).width,
                &result.at(both.min.x - to.min.x, y - to.min.y));
  }
  return result;
}

}  // namespace rainbench::codecs
