#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "emitter/ring.glsl"
#include "strokes/draw_spill.glsl"
