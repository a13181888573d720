#version 450
#include "common/common.glsl"

layout(binding = 1) uniform sampler2D depth;
layout(push_constant) uniform Push {
  vec3 colour;
  uint capacity;  // so small that a list's sum cannot wrap
  ivec2 size;
};

// The sampler clamps, so an image of one texel serves any frame.
vec4 four_depths(ivec2 corner) { return textureGather(depth, vec2(corner) / vec2(size)); }

#include "strokes/draw_strokes.glsl"
