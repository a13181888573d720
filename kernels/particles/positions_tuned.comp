#version 450
// Fast because a particle is evaluated once for all its slots, and four particles go out in each store.
#include "common/common.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"

layout(local_size_x = 128) in;
FOOTPRINT(4 * 128, 1);

layout(binding = 0) writeonly buffer Positions { vec4 positions[]; };  // [slot][axis][particle]
layout(push_constant) uniform Push {
  Source source;
  uint first_particle;
  uint stride;
};

vec3 lowest(uint quad, uint n) { return lowest_copy(source, first_particle + 4u * quad + n).position; }

void main() {
  uint quad = list_group() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
  uint quads = stride / 4u;
  if (quad >= quads) return;
  // A loop that filled the matrix would make a Raspberry Pi keep it in memory.
  mat3x4 by_axis = transpose(mat4x3(lowest(quad, 0u), lowest(quad, 1u), lowest(quad, 2u), lowest(quad, 3u)));
  for (uint slot = 0u; slot < slots_of(source); ++slot) {
    vec3 offset = slot_offset(source, slot);
    [[unroll]] for (uint axis = 0u; axis < 3u; ++axis)
      positions[(slot * 3u + axis) * quads + quad] = by_axis[axis] + offset[axis];
  }
}
