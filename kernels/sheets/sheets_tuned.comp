#version 450
// Fast because the small texture is sampled from the cache while the frame's pixels are on their way.
#include "common/common.glsl"

const ivec2 patches = ivec2(4, 2);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "sheets/sheets.glsl"

float density_at(ivec2 pixel) {
  vec2 at = (vec2(pixel) + 0.5) * per_height;
  at.x -= lean * at.y;
  vec3 layers;
  [[unroll]] for (int i = 0; i < 3; ++i)
    layers[i] = textureLod(streaks, scales[i] * at - vec2(0.0, scrolls[i]), 0.0).r;
  return dot(layers, weights * streak_scale);
}

void main() {
  ivec2 first = tile_in_bands(false, tile_size) * tile_size + first_in_tile();
  if (few_registers) {
    EACH_PIXEL_IN_TURN(n, first) {
      ivec2 pixel = first + step_to(n);
      imageStore(target, pixel, encoded(veiled(texelFetch(frame, pixel, 0), colour, density_at(pixel))));
    }
    return;
  }
  fetch_texels(frame, first, size);
  float densities[own_pixels];
  EACH_OWN_PIXEL(n) { densities[n] = density_at(first + step_to(n)); }
  EACH_TEXEL(texels[n] = veiled(texels[n], colour, densities[n]));
  store_texels(target, first, size);
}
