#version 450
#include "common/common.glsl"
#include "streaks/shelter.glsl"
#include "streaks/extras.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"
#include "streaks/draw_plain.glsl"
