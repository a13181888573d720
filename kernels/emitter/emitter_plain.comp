#version 450
#include "common/common.glsl"
#include "particles/streak.glsl"
#include "emitter/ring.glsl"
#include "particles/draw_plain.glsl"
