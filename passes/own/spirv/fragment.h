#pragma once

#include "passes/own/spirv/interface.h"

namespace rainbench::own {

// What a fragment gives that writes no colour, so that the checks find it.
enum class Unwritten { left, not_a_number };

// Fits a fragment shader to our triangle and target. Its coordinates come at location 0, and a channel that
// it does not write is 0 or an alpha of 1. Most need no change. Gives whether it may leave a pixel as it was.
bool fit_fragment(Module& module, const Interface& interface, Unwritten unwritten);

}  // namespace rainbench::own
