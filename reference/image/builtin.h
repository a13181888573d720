#pragma once

#include "reference/image/image.h"

namespace rainbench {

struct Scene {
  Image colour;
  Plane depth;
};

// A night street seen by the particles' default camera, generated at any size.
Scene night_street(Extent size);

// Its heights from above, over the default shelter_corner and shelter_size.
Plane street_shelter();

// 8 seamless pages of 512 x 512 whose drops change shape and leave trails.
FlipBook builtin_flip_book();

// Seamless streaks for the sheets.
StreakTexture builtin_streaks();

}  // namespace rainbench
