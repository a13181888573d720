#version 450
// streaks_draw_particles, and the soft copies of its output.
#define SHAPED
#include "common/common.glsl"
#include "streaks/shelter.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"
#define WITH_COPIES
#include "streaks/draw_lists.glsl"
