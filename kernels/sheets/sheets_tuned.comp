#version 450
// Fast because the texture units bind, and two pixels that lie a period apart share their three samples.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(1, 2);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "sheets/sheets.glsl"

SHORT_PATH(one_period);  // no pixel has a twin

float density_at(ivec2 pixel) {
  vec2 at = (vec2(pixel) + 0.5) * per_height;
  at.x -= lean * at.y;
  vec3 layers;
  [[unroll]] for (int i = 0; i < 3; ++i)
    layers[i] = textureLod(streaks, scales[i] * at - vec2(0.0, scrolls[i]), 0.0).r;
  return dot(layers, weights * streak_scale);
}

void draw_in_turn(ivec2 first) {
  EACH_PIXEL_IN_TURN(n, first) {
    ivec2 pixel = first + step_to(n);
    if (pixel.x >= period) continue;
    float density = density_at(pixel);
    for (; pixel.x < size.x; pixel.x += period)
      imageStore(target, pixel, encoded(veiled(texelFetch(frame, pixel, 0), colour, density)));
  }
}

void main() {
  ivec2 first = tile_in_bands(false, tile_size) * tile_size + first_in_tile();
  if (few_registers) {
    draw_in_turn(first);
    return;
  }
  ivec2 twin = first + ivec2(period, 0);
  bool has_twin = !one_period && twin.x < size.x;
  fetch_texels(frame, first, size);
  vec4 twins[own_pixels];
  if (has_twin) {
    EACH_TEXEL(twins[n] = texelFetch(frame, min(twin + step_to(n), size - 1), 0));
  }
  float densities[own_pixels];
  EACH_OWN_PIXEL(n) { densities[n] = density_at(first + step_to(n)); }
  EACH_TEXEL(texels[n] = veiled(texels[n], colour, densities[n]));
  store_texels(target, first, ivec2(period, size.y));
  if (!has_twin) return;
  EACH_TEXEL(texels[n] = veiled(twins[n], colour, densities[n]));
  store_texels(target, twin, size);
}
