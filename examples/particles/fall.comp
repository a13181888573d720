#version 450
#include "drops.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) buffer Drops { Drop drops[]; };
layout(binding = 1) writeonly buffer Visible { uint visible[]; };
layout(binding = 2) buffer Draw { uint vertices, instances, first_vertex, first_instance; };
layout(push_constant) uniform Push {
  mat4 to_clip;
  vec3 camera;
  float dt;
  vec2 wind;
  uint count;
  uint frame;
};

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index == 0u) vertices = 4u;
  if (index >= count) return;

  Drop drop = drops[index];
  drop.velocity = mix(vec3(wind.x, -drop.fall_speed, wind.y), drop.velocity, exp(-8.0 * dt));
  drop.position += drop.velocity * dt;
  if (drop.position.y < 0.0) {
    float height = box.y + drop.position.y;
    drop = new_drop(index, frame, camera);
    drop.position.y = height;
  }
  drop.position.xz -= box.xz * round((drop.position.xz - camera.xz) / box.xz);
  drops[index] = drop;

  vec4 clip = to_clip * vec4(drop.position, 1.0);
  if (clip.w > 0.5 && all(lessThan(abs(clip.xy), vec2(clip.w + 0.5))))
    visible[atomicAdd(instances, 1u)] = index;
}
