#version 450
#include "drops.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Drops { Drop drops[]; };
layout(push_constant) uniform Push { vec3 camera; };

void main() { drops[gl_GlobalInvocationID.x] = new_drop(gl_GlobalInvocationID.x, 0xffffffffu, camera); }
