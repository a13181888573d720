#pragma once

#include <string_view>

#include "conformance/case.h"
#include "conformance/soak/recipe.h"

namespace rainbench::conformance {

// Starts the note of a job that tuned takes far longer over than plain.
inline constexpr std::string_view slow_note = "far slower than plain";

// Makes the recipe's inputs, runs it and judges it.
Case case_of(const Recipe& recipe);

}  // namespace rainbench::conformance
