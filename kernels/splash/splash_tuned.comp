#version 450
// splash_tile.glsl says why it is fast.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(1, 2);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "splash/splash.glsl"
#include "splash/splash_tile.glsl"

void main() {
  ivec2 corner = tile_in_bands(backwards, tile_size) * tile_size;
  splash_tile(corner);
  store_texels(target, corner + first_in_tile(), size);
}
