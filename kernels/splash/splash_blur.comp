#version 450
// For rgba16f and rgba8. splash_blur.glsl says why it is fast.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(2, 2);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "splash/splash.glsl"
#include "splash/codes.glsl"

uvec2 round_to_format(inout vec4 texel) {
  if (!round_to_half) return round_to_codes(texel, vec4(255.0));
  uvec2 words = pack_halves(texel);
  texel = unpack_halves(words);
  return words;
}

vec4 amount_of(uvec2 words) { return unpack_halves(words); }
vec4 light_of_one() { return vec4(round_to_half ? 1.0 : 1.0 / 255.0); }
#include "splash/splash_blur.glsl"
