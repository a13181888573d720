#version 450
#define ENGINE_VIEW
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "emitter/bin_ring.glsl"
#include "strokes/draw_bin.glsl"
#include "emitter/keep_fresh.glsl"

void main() { bin_particles(keep_fresh_of_group()); }
