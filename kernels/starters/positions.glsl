layout(local_size_x = 128) in;
layout(binding = 1) writeonly buffer Positions { float positions[]; };  // [slot][axis][particle]

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= count) return;
  vec3 lowest = origin + particle_of(index).local;
  for (uint slot = 0u; slot < (has_eight_regions() ? 8u : 4u); ++slot) {
    uint further = slot ^ flags;
    vec3 position = lowest + vec3(further & 1u, (further >> 2) & 1u, (further >> 1) & 1u) * region.xyx;
    for (uint axis = 0u; axis < 3u; ++axis) positions[(slot * 3u + axis) * count + index] = position[axis];
  }
}
