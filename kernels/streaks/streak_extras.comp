#version 450
// Fills the buffer of extras.glsl. Unlike an upload, this needs no memory for each frame in flight.
#include "common/common.glsl"

const uint words = 14;
layout(local_size_x = 1) in;

layout(binding = 0) writeonly buffer Extras { float extras[]; };
layout(push_constant) uniform Push { float given[words]; };

void main() {
  [[unroll]] for (uint n = 0u; n < words; ++n)
    extras[n] = given[n];
}
