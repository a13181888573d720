// The scene's depth under one bin. Needs `view`.
layout(binding = 1) uniform sampler2D depth;

// Set where the image is larger than the frame.
#include "common/inset.glsl"

// As the bits of floats, in metres. Integers order them rightly from 0 up, and no streak is nearer.
shared int nearest;
shared int farthest;

// This invocation's four pixels, as stored. The sampler clamps, so an image of one texel serves any frame.
vec4 gather_depths(ivec2 corner) {
  const uint squares_across = bin_size.x / 2;
  uint square = gl_LocalInvocationIndex;
  ivec2 middle = corner + 2 * ivec2(square % squares_across, square / squares_across) + 1;
  if (!inset) return textureGather(depth, vec2(middle) / vec2(view.size));
  // A square that would leave the frame steps back. It may then take pixels of the bin before, which is safe.
  return textureGather(depth, vec2(min(middle, view.size - 1)) / vec2(textureSize(depth, 0)));
}

void clear_depth_range() {
  nearest = floatBitsToInt(1e6);
  farthest = 0;
}

void widen_depth_range(vec4 stored) {
  vec2 ends = vec2(min(min(stored.x, stored.y), min(stored.z, stored.w)),
                   max(max(stored.x, stored.y), max(stored.z, stored.w)));
  ends = in_metres(ends.xyxy, depth_line).xy;
  atomicMin(nearest, floatBitsToInt(min(ends.x, ends.y)));
  atomicMax(farthest, floatBitsToInt(max(ends.x, ends.y)));
}

bool all_hides(float z) { return z >= intBitsToFloat(farthest); }
bool any_dims(float z) { return z + 0.25 > intBitsToFloat(nearest); }

float share_in_front(ivec2 pixel, float z) {
  return sat((in_metres(texelFetch(depth, min(pixel, view.size - 1), 0), depth_line).x - z) * 4.0);
}
