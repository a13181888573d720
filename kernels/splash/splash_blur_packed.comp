#version 450
// For r11g11b10, rgb10a2 and srgb8. splash_blur.glsl says why it is fast.
#include "common/common.glsl"

const ivec2 patches = ivec2(2, 1);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "splash/splash.glsl"

const uvec4 largest_codes = uvec4(1023u, 1023u, 1023u, 3u);
const uvec4 code_places = uvec4(0u, 10u, 20u, 30u);

uvec2 encode(vec4 texel) {
  if (to_srgb8) return uvec2(packUnorm4x8(encoded(texel)), 0u);
  if (to_rgb10a2) {
    uvec4 codes = uvec4(clamp(texel, 0.0, 1.0) * vec4(largest_codes) + 0.5) << code_places;
    return uvec2(codes.r | codes.g | codes.b | codes.a, 0u);
  }
  // Floats of 11 and 10 bits are halves without their sign and their last 4 or 5 digits.
  vec3 colour = max(texel.rgb, 0.0);
  uvec2 halves = uvec2(packHalf2x16(colour.rg), packHalf2x16(vec2(colour.b, 0.0)));
  return (halves + uvec2(0x80008u, 0x10u)) & uvec2(0x7ff07ff0u, 0x7fe0u);
}

vec4 decode(uvec2 words) {
  if (to_srgb8) return unpackUnorm4x8(words.x);
  if (to_rgb10a2) return vec4(words.xxxx >> code_places & largest_codes) * (1.0 / vec4(largest_codes));
  return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y).x, 1.0);
}

vec4 light_of(vec4 stored) {
  if (!to_srgb8) return stored;
  vec3 curved = pow((stored.rgb + 0.055) * (1.0 / 1.055), vec3(2.4));
  return vec4(mix(curved, stored.rgb * (1.0 / 12.92), lessThanEqual(stored.rgb, vec3(0.04045))), stored.a);
}
#include "splash/splash_blur.glsl"
