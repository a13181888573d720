#version 450
// The tuned splash, and the soft copies of its output for the lens that follows. Fast because the blur takes
// the tile from shared memory and never reads the frame.
#include "common/common.glsl"

const ivec2 patches = ivec2(2, 1);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "splash/splash.glsl"
#include "splash/splash_tile.glsl"

layout(binding = 4) uniform writeonly image2D quarter;
layout(binding = 5) uniform writeonly image2D sixteenth;

// Rounded here and not by the store, so that the blur sees exactly what the image holds.
shared uvec2 stored[tile_size.y][tile_size.x + 1];

uvec2 encode(vec4 texel) {
  return round_to_half ? uvec2(packHalf2x16(texel.rg), packHalf2x16(texel.ba))
                       : uvec2(packUnorm4x8(texel), 0u);
}

vec4 decode(uvec2 words) {
  return round_to_half ? vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)) : unpackUnorm4x8(words.x);
}

vec4 frame_texel(ivec2 pixel) {
  return decode(stored[uint(pixel.y) % uint(tile_size.y)][uint(pixel.x) % uint(tile_size.x)]);
}
#include "blur/soft_copies.glsl"

void main() {
  ivec2 tile = tile_in_bands(backwards, tile_size);
  ivec2 corner = tile * tile_size;
  splash_tile(corner);
  EACH_OWN_PIXEL(n) {
    ivec2 local = first_in_tile() + step_to(n);
    uvec2 words = encode(texels[n]);
    stored[local.y][local.x] = words;
    if (within(corner + local, size)) imageStore(target, corner + local, decode(words));
  }
  barrier();
  store_soft_copies(tile);
}
