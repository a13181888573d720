#pragma once

#include <functional>

#include "conformance/soak/recipe.h"

namespace rainbench::conformance {

// A simpler job that `fails` too: with fewer words, fewer digits, a smaller frame and fewer items. It is the
// last for which `fails` gave true, or `recipe` itself. The pass accepts every job that is tried.
Recipe shrink(Recipe recipe, const std::function<bool(const Recipe&)>& fails);

}  // namespace rainbench::conformance
