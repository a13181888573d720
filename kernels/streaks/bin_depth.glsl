// The scene's depth under one bin. Needs `view`.
layout(binding = 1) uniform sampler2D depth;

// Set where the image is larger than the frame.
#include "common/inset.glsl"

// As stored, and as the bits of floats. Integers order them rightly from 0 up, and no streak is nearer.
shared int least_depth;
shared int greatest_depth;

// The invocation's square of four pixels. A large group takes each several times.
ivec2 own_square() {
  const uvec2 squares = bin_size / 2;
  return 2 * ivec2(uvec2(gl_LocalInvocationIndex, gl_LocalInvocationIndex / squares.x) % squares);
}

// The sampler clamps, so an image of one texel serves any frame.
vec4 gather_depths(ivec2 square) {
  if (!inset) return textureGather(depth, vec2(square + 1) / vec2(view.size));
  // A square that would leave the frame steps back. It may then take pixels of the bin before, which is safe.
  return textureGather(depth, vec2(min(square + 1, view.size - 1)) / vec2(textureSize(depth, 0)));
}

void clear_depth_range() {
  least_depth = 0x7f800000;
  greatest_depth = 0;
}

// A wider range is always safe, so `unused` may widen it, and the compiler cannot leave out its read.
void widen_depth_range(vec4 stored, float unused) {
  ivec4 bits = floatBitsToInt(stored);
  atomicMin(least_depth,
            floatBitsToInt(unused) == ~bits.x ? 0 : min(min(bits.x, bits.y), min(bits.z, bits.w)));
  atomicMax(greatest_depth, max(max(bits.x, bits.y), max(bits.z, bits.w)));
}

// The nearest and the farthest, in metres.
vec2 depth_range() {
  vec2 ends = in_metres(intBitsToFloat(ivec2(least_depth, greatest_depth)).xyxy, depth_line).xy;
  return vec2(min(ends.x, ends.y), max(ends.x, ends.y));
}

float share_in_front(ivec2 pixel, float z) {
  return sat((in_metres(texelFetch(depth, min(pixel, view.size - 1), 0), depth_line).x - z) * 4.0);
}
