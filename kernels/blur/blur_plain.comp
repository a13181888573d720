#version 450
// box4: runs once for each soft copy.
#include "common/common.glsl"
#include "common/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform writeonly image2D target;

void main() {
  ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (!within(texel, imageSize(target))) return;
  ivec2 last = textureSize(source, 0) - 1;
  vec4 sum = vec4(0.0);
  for (int b = 0; b < 4; ++b) {
    for (int a = 0; a < 4; ++a) sum += texelFetch(source, min(4 * texel + ivec2(a, b), last), 0);
  }
  imageStore(target, texel, encoded(sum / 16.0));
}
