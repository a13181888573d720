struct Drop {
  vec3 position;
  float fall_speed;
  vec3 velocity;
  float radius;
};

const vec3 box = vec3(40.0, 20.0, 40.0);

vec4 random4(uint drop, uint frame) {
  uvec4 v = uvec4(drop, frame, 1u, 2u) * 1664525u + 1013904223u;
  for (int turn = 0; turn < 2; ++turn) {
    v += v.yzwx * v.wxyz;
    v ^= v >> 16u;
  }
  return vec4(v >> 8u) / 16777216.0;
}

// At any height. Large drops fall faster.
Drop new_drop(uint drop, uint frame, vec3 camera) {
  vec4 luck = random4(drop, frame);
  vec3 position = vec3(camera.x, 0.0, camera.z) + box * (luck.xyz - vec3(0.5, 0.0, 0.5));
  float speed = mix(6.0, 9.0, luck.w);
  return Drop(position, speed, vec3(0.0, -speed, 0.0), mix(0.001, 0.002, luck.w));
}
