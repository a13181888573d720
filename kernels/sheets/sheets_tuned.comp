#version 450
// Fast because the texture units bind, and the pixels of an invocation, one a strip, can share samples.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(1, 1);  // with more, a small frame has too few invocations to fill a GPU
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"
#include "sheets/sheets.glsl"

SHORT_PATH(two_strips);  // they cover the frame; room for a third costs 6 % at 4K on an H200
const int strips = two_strips ? 2 : 3;
// The rain differs between the strips. Behind a branch, NVIDIA's compiler would take the samples either way.
layout(constant_id = 117) const bool unshared = false;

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
  fetch_texels(frame, first, size);
  vec4 twins[own_pixels];
  float densities[own_pixels];
  [[unroll]] for (int k = 1; k <= strips; ++k) {
    ivec2 twin = first + ivec2(strip, 0);
    bool has_twin = k < strips && twin.x < size.x;
    if (has_twin) {
      EACH_TEXEL(twins[n] = texelFetch(frame, min(twin + step_to(n), size - 1), 0));
    }
    if (k == 1 || unshared) EACH_OWN_PIXEL(n) densities[n] = density_at(first + step_to(n));
    EACH_TEXEL(texels[n] = veiled(texels[n], colour, densities[n]));
    store_texels(target, first, ivec2(k == 1 ? strip : min(k * strip, size.x), size.y));
    if (!has_twin) return;
    EACH_TEXEL(texels[n] = twins[n]);
    first = twin;
  }
}
