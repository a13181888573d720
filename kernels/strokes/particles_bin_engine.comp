#version 450
#define ENGINE_VIEW
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/bin_regions.glsl"
#include "strokes/draw_bin.glsl"

void main() { bin_particles(list_group()); }
