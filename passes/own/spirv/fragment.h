#pragma once

#include "passes/own/spirv/interface.h"

namespace rainbench::own {

// Fits a fragment shader to our triangle and target. Its coordinates come at location 0, a channel that it
// does not write is 0 or an alpha of 1, and a pixel that it does not write is left alone. Most need no
// change. Gives whether it may leave a pixel.
bool fit_fragment(Module& module, const Interface& interface);

}  // namespace rainbench::own
