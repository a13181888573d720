#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "emitter/bin_ring.glsl"
