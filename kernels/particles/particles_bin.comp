#version 450
#include "common/common.glsl"
#include "particles/streak.glsl"
#include "particles/regions.glsl"

Particle own_nearest_copy(Source source, uint i) { return nearest_copy(source, i); }

#include "particles/draw_bin.glsl"

void main() { bin_particles(list_group()); }
