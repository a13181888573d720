#pragma once

#include "conformance/soak/recipe.h"

// What a job costs a software device and the reference, roughly. The unit is one particle out of sight.
namespace rainbench::conformance {

// Whether a job's cost grows in step with this parameter: its particles, or its players.
bool counts_items(const Parameter& parameter);

// Of a recipe in which `parameter` is 1.
double cost_of_an_item(const Recipe& single, const Parameter& parameter);

}  // namespace rainbench::conformance
