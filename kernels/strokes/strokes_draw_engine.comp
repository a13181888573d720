#version 450
#define ENGINE_VIEW
#include "common/common.glsl"

layout(binding = 1) uniform sampler2D depth;
layout(push_constant) uniform Push {
  vec3 colour;
  uint capacity;  // so small that a list's sum cannot wrap
  ivec2 size;
  vec2 depth_line;
  vec2 per_depth_size;
};

// The image may be larger than the frame. A square that would leave the frame steps back, and repeats its
// edge.
vec4 four_depths(ivec2 corner) {
  vec4 four = textureGather(depth, vec2(min(corner, size - 1)) * per_depth_size);
  if (corner.x >= size.x) four = four.yyzz;
  return corner.y >= size.y ? four.xyyx : four;
}

#include "strokes/draw_strokes.glsl"
