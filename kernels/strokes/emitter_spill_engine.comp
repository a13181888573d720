#version 450
#define ENGINE_VIEW
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "emitter/ring.glsl"
#include "strokes/draw_spill.glsl"
