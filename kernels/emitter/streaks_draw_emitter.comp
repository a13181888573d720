#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "emitter/ring.glsl"
#include "streaks/draw_lists.glsl"
