#version 460
// The ceiling of arithmetic: 2048 fused multiply-adds of 32-bit floats an invocation, in eight chains that do
// not wait for each other. Each adds 1, which no compiler knows, so the sum proves them all.
#include "common/common.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) restrict writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint items; };

void main() {
  uint item = list_group() * 128u + gl_LocalInvocationID.x;
  if (item >= items) return;
  vec4 one = vec4(bitCount(items));  // of a power of two
  precise vec4 low = float(item % 1024u) + vec4(0.0, 1.0, 2.0, 3.0);
  precise vec4 high = low + 4.0;
  for (int lap = 0; lap < 8; ++lap) {
    [[unroll]] for (int n = 0; n < 32; ++n) {
      low = fma(low, one, one);
      high = fma(high, one, one);
    }
  }
  sums[item] = uint(dot(low + high, vec4(1.0)));
}
