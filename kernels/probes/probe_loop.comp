#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Turns { uint turns[]; };
layout(binding = 1) writeonly buffer Results { uvec2 results[]; };

// Vulkan sets no limit on the turns of a loop, so each invocation must take all that it is given.
// The xorshift has no closed form, so no compiler can remove the loop.
void main() {
  uint wanted = turns[gl_GlobalInvocationID.x];
  uint state = 1;
  uint taken = 0;
  for (; taken < wanted; ++taken) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  }
  results[gl_GlobalInvocationID.x] = uvec2(taken, state);
}
