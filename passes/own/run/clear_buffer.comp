#version 450
// A copy engine's fill may be many times slower than this, so it is what a timed frame clears with.

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Words { uint words[]; };
layout(push_constant) uniform Push { uint count; };

void main() {
  uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 128u + gl_LocalInvocationIndex;
  if (index < count) words[index] = 0u;
}
