#pragma once

#include "conformance/case.h"
#include "conformance/soak/recipe.h"

// The steps of a soak: draw a job that it can afford, run it, and shrink it if it fails.
namespace rainbench::conformance {

// Whether a job's cost grows in step with this parameter: its particles, or its players.
bool counts_items(const Parameter& parameter);
// What one costs a software device and the reference, roughly, in a recipe where `parameter` is 1. The unit
// is one particle out of sight.
double cost_of_an_item(const Recipe& single, const Parameter& parameter);

// A random job for the pass's usual variant, which depends on no device. Most are small, and a few have a
// real size or count. It keeps to the user's sizes, formats and parameters, and throws InputError if the pass
// refuses those.
Recipe draw_recipe(const Pass& pass, const SuiteOptions& options, Dice& dice);

// Makes the recipe's inputs, runs it and judges it.
Case case_of(const Recipe& recipe);
// Starts the note of a job that tuned takes far longer over than plain.
inline constexpr std::string_view slow_note = "far slower than plain";

// A simpler job that `fails` too: with fewer words, fewer digits, a smaller frame and fewer items. It is the
// last for which `fails` gave true, or `recipe` itself. The pass accepts every job that is tried.
Recipe shrink(Recipe recipe, const std::function<bool(const Recipe&)>& fails);

}  // namespace rainbench::conformance
