#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/bin_regions.glsl"
#include "strokes/draw_bin.glsl"

void main() { bin_particles(list_group()); }
