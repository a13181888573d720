#pragma once

#include "conformance/dice.h"
#include "conformance/soak/recipe.h"
#include "passes/harness/suite.h"

namespace rainbench::conformance {

// A random job for the pass's usual variant, which depends on no device. Most are small, and a few have a
// real size or count. It keeps to the user's sizes, formats and parameters, and throws InputError if the pass
// refuses those.
Recipe draw_recipe(const Pass& pass, const SuiteOptions& options, Dice& dice);

}  // namespace rainbench::conformance
