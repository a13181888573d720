#version 450
#include "common/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0, r32ui) uniform writeonly uimage2D sums;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (within(pixel, imageSize(sums))) imageStore(sums, pixel, uvec4(0u));
}
