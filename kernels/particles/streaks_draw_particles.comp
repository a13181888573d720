#version 450
#define SHAPED
#include "common/common.glsl"
#include "streaks/shelter.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"
#include "streaks/draw_lists.glsl"
