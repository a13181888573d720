#version 450
#define ENGINE_VIEW
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"
#include "streaks/draw_lists.glsl"
