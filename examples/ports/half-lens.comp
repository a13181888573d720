#version 450
// Rain on the glasses, with colours and their weights in half floats. Positions and masks stay in floats.
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler2D quarter;
layout(binding = 2) uniform sampler2D sixteenth;
layout(binding = 3, rgba16f) uniform writeonly image2D result;

layout(push_constant) uniform Lens {
  ivec2 size;
  vec2 quarter_texel;
  vec2 sixteenth_texel;
  float wetness;
  float edge;
  float reach;
  float opacity;
  uint seed;
  bool encode_srgb;
}
lens;

uvec4 pcg4d(uvec4 v) {
  v = v * 1664525u + 1013904223u;
  v.x += v.y * v.w;
  v.y += v.z * v.x;
  v.z += v.x * v.y;
  v.w += v.y * v.z;
  v ^= v >> 16;
  v.x += v.y * v.w;
  v.y += v.z * v.x;
  v.z += v.x * v.y;
  v.w += v.y * v.z;
  return v;
}

float saturate(float x) { return clamp(x, 0.0, 1.0); }

vec3 to_srgb(vec3 c) {
  c = clamp(c, 0.0, 1.0);
  return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThanEqual(c, vec3(0.0031308)));
}

f16vec3 paint(f16vec3 under, vec2 p, uint layer, float cells, float share) {
  float height = float(lens.size.y);
  vec2 g = p * cells / height;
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

  vec2 q = p - d * mask * lens.reach * height;
  f16vec3 soft = f16vec3(textureLod(quarter, q / 4.0 * lens.quarter_texel, 0.0).rgb);
  f16vec3 softer = f16vec3(textureLod(sixteenth, q / 16.0 * lens.sixteenth_texel, 0.0).rgb);
  float16_t rim = mix(1.08hf, 0.8hf, smoothstep(0.0hf, 1.0hf, float16_t(2.0 * rho - 0.5)) * float16_t(mask));
  return mix(under, mix(soft, softer, 0.6hf) * rim, float16_t(lens.opacity) * float16_t(mask));
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, lens.size))) return;

  vec2 p = vec2(pixel) + 0.5;
  vec4 texel = texelFetch(scene, pixel, 0);
  f16vec3 colour = f16vec3(texel.rgb);
  colour = paint(colour, p, 2u, 21.0, 0.85);
  colour = paint(colour, p, 1u, 12.0, 1.0);
  colour = paint(colour, p, 0u, 7.0, 1.0);
  imageStore(result, pixel, vec4(lens.encode_srgb ? to_srgb(vec3(colour)) : vec3(colour), texel.a));
}
