#version 450
#define ENGINE_VIEW
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/bin_regions.glsl"
#include "streaks/list_particles.glsl"

void main() { list_particles(list_group()); }
