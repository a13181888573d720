// The tuned splash, and the soft copies of its output for the lens that follows. Fast because the blur takes
// the tile from shared memory and never reads the frame.
// Needs what splash_tile.glsl needs, and three functions: `uvec2 encode(vec4 texel)` rounds a texel to the
// format, `vec4 decode(uvec2 words)` gives what to store, and `vec4 light_of(vec4 stored)` what a load gives.
#include "splash/splash_tile.glsl"

layout(binding = 4) uniform writeonly image2D quarter;
layout(binding = 5) uniform writeonly image2D sixteenth;

// Rounded here and not by the store, so that the blur sees exactly what the image holds.
shared uvec2 stored[tile_size.y][tile_size.x + 1];

vec4 frame_texel(ivec2 pixel) {
  return light_of(decode(stored[uint(pixel.y) % uint(tile_size.y)][uint(pixel.x) % uint(tile_size.x)]));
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
