#pragma once

#include "reference/picture.h"

namespace rainbench::reference {

// Unrounded values, whose bounds carry each store.
struct SoftCopies {
  Grid<Texel<4>> quarter;
  Grid<Texel<4>> sixteenth;
};

SoftCopies soft_copies(const Canvas& canvas);

// The quarter, then the sixteenth.
std::vector<Expected> blur(const Canvas& canvas);

}  // namespace rainbench::reference
