#version 450
#define SHAPED
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "emitter/ring.glsl"
#include "streaks/draw_lists.glsl"
