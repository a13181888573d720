#version 450
#include "drops.glsl"

layout(binding = 0) readonly buffer Drops { Drop drops[]; };
layout(binding = 1) readonly buffer Visible { uint visible[]; };
layout(push_constant) uniform Push {
  mat4 to_clip;
  vec2 size;
};
layout(location = 0) out vec2 within;
layout(location = 1) out float strength;

const float shutter_seconds = 1.0 / 30.0;

void main() {
  Drop drop = drops[visible[gl_InstanceIndex]];
  within = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
  vec4 middle = to_clip * vec4(drop.position, 1.0);
  vec4 half_streak = to_clip * vec4(0.5 * shutter_seconds * drop.velocity, 0.0);
  vec2 along = (half_streak.xy * middle.w - middle.xy * half_streak.w) * size;
  vec2 across = normalize(vec2(along.y + 1e-6, -along.x));

  // A streak under a pixel wide is drawn fainter, and no thinner.
  float focal = 0.5 * size.y * length(vec3(to_clip[0].y, to_clip[1].y, to_clip[2].y));
  float pixels = focal * drop.radius / middle.w;
  strength = min(pixels, 1.0);
  gl_Position = middle + within.y * half_streak;
  gl_Position.xy += within.x * across * max(pixels, 1.0) * 2.0 / size * gl_Position.w;
}
