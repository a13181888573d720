#version 460
// The ceiling of sampling: 64 bilinear samples an invocation, of an RGBA8 texture that stays in the nearest
// cache. Each falls between four squares of a checkerboard, and so adds a half, which proves it and its
// filter.
#include "common/common.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) uniform sampler2D checkers;  // 16 x 16, repeated
layout(binding = 1) restrict writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint items; };

void main() {
  uint item = list_group() * 128u + gl_LocalInvocationID.x;
  if (item >= items) return;
  // Four neighbours make a square, as texture units like.
  vec2 first = vec2(item % 2u + 1u, item / 2u % 8u + 1u) / 16.0;
  vec4 sum = vec4(0.0);
  for (int y = 0; y < 8; ++y) {
    [[unroll]] for (int x = 0; x < 8; ++x)
      sum += textureLod(checkers, first + vec2(x, y) / 8.0, 0.0);
  }
  sums[item] = uint(dot(sum, vec4(0.25)) + 0.5);
}
