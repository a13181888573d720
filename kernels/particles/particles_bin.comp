#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/bin_regions.glsl"
