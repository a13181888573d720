#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "emitter/bin_ring.glsl"
#include "streaks/list_particles.glsl"
#include "emitter/keep_fresh.glsl"

void main() { list_particles(keep_fresh_of_group()); }
