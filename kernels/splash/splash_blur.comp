#version 450
// For rgba16f and rgba8. splash_blur.glsl says why it is fast.
#include "common/common.glsl"

const ivec2 patches = ivec2(2, 1);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "splash/splash.glsl"

uvec2 encode(vec4 texel) {
  return round_to_half ? uvec2(packHalf2x16(texel.rg), packHalf2x16(texel.ba))
                       : uvec2(packUnorm4x8(texel), 0u);
}

vec4 decode(uvec2 words) {
  return round_to_half ? vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)) : unpackUnorm4x8(words.x);
}

vec4 light_of(vec4 stored) { return stored; }
#include "splash/splash_blur.glsl"
