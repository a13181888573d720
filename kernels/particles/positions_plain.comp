#version 450
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) writeonly buffer Positions { float positions[]; };  // [slot][axis][particle]
layout(push_constant) uniform Push {
  Source source;
  uint first_particle;
  uint stride;
};

void main() {
  uint row = list_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  uint slot = gl_WorkGroupID.z;
  if (row >= stride) return;
  vec3 position = copy_in_slot(source, first_particle + row, slot).position;
  for (uint axis = 0u; axis < 3u; ++axis) positions[(slot * 3u + axis) * stride + row] = position[axis];
}
