#version 460
// Warms the chip: multiply-adds on every lane, of chaotic numbers whose bits keep changing. It leaves the
// caches alone.
#include "common/common.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) restrict writeonly buffer Sink { uint sink; };
layout(push_constant) uniform Push { uint laps; };

void main() {
  uvec4 words = hash(gl_GlobalInvocationID.x, 0u, 0u, 0u);
  vec4 decay = -0.9 * vec4(words) / 4294967296.0;
  vec4 chaos = decay;
  vec4 echo = vec4(0.0);
  for (uint lap = 0; lap < laps; ++lap) {
    [[unroll]] for (int turn = 0; turn < 8; ++turn) {
      chaos = chaos * chaos - 1.9;
      echo = echo * decay + chaos;
    }
  }
  // Each part stays within 20, which no compiler sees.
  if (dot(echo, echo) > 1e6) sink = laps;
}
