#pragma once

#include "passes/inputs/image_files.h"
#include "reference/output.h"

namespace rainbench::cli {

// Whether a file of 8-bit codes holds the format's own values, and so needs no wider bounds.
bool eight_bits_hold(Format format, Transfer transfer);

// Widens each bound to all that an 8-bit file can hold of a correct value: its rounding, and its clipping to
// [0, 1]. Returns how many values lie above 1, of which such a file shows only that they are bright.
std::size_t allow_for_eight_bits(Expected& expected, Transfer transfer);

}  // namespace rainbench::cli
