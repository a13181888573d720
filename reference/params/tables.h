#pragma once

#include "reference/params/effects.h"

namespace rainbench {

// Each throws InputError for a parameter out of range, and otherwise allocates nothing.
LensParams check_ranges(LensParams params);
SplashParams check_ranges(SplashParams params);
ParticleParams check_ranges(ParticleParams params);
SheetsParams check_ranges(SheetsParams params);

// The nearest parameters that check_ranges() accepts. Yaw and roll wrap, and NaN becomes the least value.
LensParams within_ranges(LensParams params);
SplashParams within_ranges(SplashParams params);
ParticleParams within_ranges(ParticleParams params);
SheetsParams within_ranges(SheetsParams params);
FrameParams within_ranges(const FrameParams& params);

}  // namespace rainbench
