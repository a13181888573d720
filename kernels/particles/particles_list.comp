#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"

Particle own_nearest_copy(Source source, uint i) { return nearest_copy(source, i); }
uint listed_as(Source source, uint i) { return i; }
#include "streaks/list_particles.glsl"

void main() { list_particles(list_group()); }
