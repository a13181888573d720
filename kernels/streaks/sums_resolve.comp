#version 450
#include "common/common.glsl"
#include "common/target.glsl"
#include "streaks/streak.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0, r32ui) uniform readonly uimage2D sums;
layout(binding = 1) uniform sampler2D frame;
layout(binding = 2) uniform writeonly image2D target;
layout(push_constant) uniform Push {
  vec3 colour;
  ivec2 size;
};

IN_PLACE(in_place);

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!within(pixel, size)) return;
  float density = float(min(imageLoad(sums, pixel).r, saturated)) / sum_unit;
  if (in_place && density == 0.0) return;
  imageStore(target, pixel, encoded(veiled(texelFetch(frame, pixel, 0), colour, density)));
}
