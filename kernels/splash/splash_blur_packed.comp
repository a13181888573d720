#version 450
// For r11g11b10, rgb10a2 and srgb8. splash_blur.glsl says why it is fast.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(2, 2);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "splash/splash.glsl"
#include "splash/codes.glsl"

const vec4 largest_codes = vec4(1023.0, 1023.0, 1023.0, 3.0);

uvec2 round_to_format(inout vec4 texel) {
  if (to_rgb10a2) return round_to_codes(texel, largest_codes);
  if (to_srgb8) {
    // Alpha is the input's, and so is a code already.
    texel = encoded(texel);
    vec3 curved = pow((texel.rgb + 0.055) * (1.0 / 1.055), vec3(2.4));
    vec3 light = mix(curved, texel.rgb * (1.0 / 12.92), lessThanEqual(texel.rgb, vec3(0.04045)));
    return uvec2(packUnorm2x16(light.rg), packUnorm2x16(vec2(light.b, texel.a)));
  }
  // Floats of 11 and 10 bits are halves without their sign and their last 4 or 5 digits.
  uvec2 words = (pack_halves(vec4(max(texel.rgb, 0.0), 1.0)) + uvec2(0x80008u, 0x10u)) &
                uvec2(0x7ff07ff0u, 0x7fff7fe0u);
  texel = unpack_halves(words);
  return words;
}

vec4 amount_of(uvec2 words) {
  return to_srgb8 ? vec4(unpackUnorm2x16(words.x), unpackUnorm2x16(words.y)) : unpack_halves(words);
}
vec4 light_of_one() { return to_rgb10a2 ? 1.0 / largest_codes : vec4(1.0); }
#include "splash/splash_blur.glsl"
