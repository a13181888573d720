#version 450
// Rain on the glasses, as a full-screen fragment shader.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D quarter;
layout(binding = 2) uniform sampler2D sixteenth;
layout(binding = 3) uniform Lens {
  vec2 size;
  vec2 quarter_texel;
  vec2 sixteenth_texel;
  float wetness;
  float edge;
  float reach;
  float opacity;
  uint seed;
} lens;

uvec4 pcg4d(uvec4 v) {
  v = v * 1664525u + 1013904223u;
  v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
  v ^= v >> 16;
  v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
  return v;
}

float saturate(float x) { return clamp(x, 0.0, 1.0); }

vec3 paint(vec3 under, vec2 p, uint layer, float cells, float share) {
  vec2 g = p * cells / lens.size.y;
  vec2 cell = floor(g);
  float e = lens.edge * cells;
  uvec4 v = pcg4d(uvec4(cell, layer, lens.seed));
  vec4 unit = vec4(v >> 8) / 16777216.0;

  float full = min(mix(0.14, 0.4, unit.z * unit.w), 0.5 - e);
  float size = full * saturate((lens.wetness * share - unit.x * 0.95) * 5.0);
  vec2 jitter = vec2(v.y >> 16, v.y & 0xffffu) / 32768.0 - 1.0;
  vec2 d = (g - (cell + 0.5 + jitter * (0.5 - e - full))) / (size + e);
  float rho = length(d);
  float mask = smoothstep(0.0, 1.0, (1.0 - rho) * (size + e) / (2.0 * e)) * saturate(size / (1.5 * e));
  if (mask <= 0.0) return under;

  // The copies' sizes are rounded up, so each has its own scale.
  vec2 q = p - d * mask * lens.reach * lens.size.y;
  vec3 soft = textureLod(quarter, q / 4.0 * lens.quarter_texel, 0.0).rgb;
  vec3 softer = textureLod(sixteenth, q / 16.0 * lens.sixteenth_texel, 0.0).rgb;
  float rim = mix(1.08, 0.8, smoothstep(0.0, 1.0, 2.0 * rho - 0.5) * mask);
  return mix(under, mix(soft, softer, 0.6) * rim, lens.opacity * mask);
}

void main() {
  vec2 p = uv * lens.size;
  result = texture(scene, uv);
  result.rgb = paint(result.rgb, p, 2u, 21.0, 0.85);
  result.rgb = paint(result.rgb, p, 1u, 12.0, 1.0);
  result.rgb = paint(result.rgb, p, 0u, 7.0, 1.0);
}
