// How the tuned image kernels lay a group over a tile. Each run of 32 invocations covers a patch of 4 x 8
// pixels at a time (8 x 4 with WIDE_PATCHES), since images are stored in small blocks and not in rows. It
// takes several patches, so that many reads are in flight at once. The layout is right for any subgroup size.
// Needs `patches` for each run and `runs` for each tile, across and down.
#include "common/target.glsl"

#ifdef SHAPED
#define patches ivec2(patches_across, patches_down)
#define runs ivec2(runs_across, runs_down)
#else
#ifdef WIDE_PATCHES
const ivec2 patch_size = ivec2(8, 4);
#else
const ivec2 patch_size = ivec2(4, 8);
#endif
const ivec2 tile_size = patch_size * patches * runs;
const uint group_size = 32 * runs.x * runs.y;
layout(local_size_x = group_size) in;
FOOTPRINT(tile_size.x, tile_size.y);
#endif

const ivec2 run_size = ivec2(patch_size.x * patches.x, patch_size.y* patches.y);
const int own_pixels = patches.x * patches.y;

#define EACH_OWN_PIXEL(n) [[unroll]] for (int n = 0; n < own_pixels; ++n)

// For few_registers.
#define EACH_PIXEL_IN_TURN(n, first)                   \
  [[dont_unroll]] for (int n = 0; n < own_pixels; ++n) \
    if (within(first + step_to(n), size))

// Where this invocation's first pixel lies in the tile. Four neighbours make a square, as texture units like.
ivec2 first_in_tile() {
  uint lane = gl_LocalInvocationIndex % 32u;
  uint run = gl_LocalInvocationIndex / 32u;
  const uint rows = patch_size.y;
  return ivec2(lane % 2u + lane / (2u * rows) * 2u, lane / 2u % rows) +
         ivec2(run % runs.x, run / runs.x) * run_size;
}

// From the first pixel to the nth.
ivec2 step_to(int n) { return ivec2(n % patches.x, n / patches.x) * patch_size; }

vec4 texels[own_pixels];

// EACH_OWN_PIXEL for a statement on texels[n], with a constant `n` for the first eight. A Raspberry Pi's
// driver moves all but the smallest arrays to memory if a loop indexes them, even one that it later unrolls.
// Not `%`: Chromium 156's validation layer specialises 0 % 4 to 4.
#define AT_TEXEL(k, statement)                     \
  if (k < own_pixels) {                            \
    const int n = k - k / own_pixels * own_pixels; \
    statement;                                     \
  }
#define AT_TWO_TEXELS(k, statement) AT_TEXEL(k, statement) AT_TEXEL((k + 1), statement)
#define AT_FOUR_TEXELS(k, statement) AT_TWO_TEXELS(k, statement) AT_TWO_TEXELS((k + 2), statement)
#define EACH_TEXEL(statement)    \
  AT_FOUR_TEXELS(0, statement)   \
  AT_FOUR_TEXELS(4, statement)   \
  if (own_pixels > 8) [[unroll]] \
    for (int n = 8; n < own_pixels; ++n) statement

void fetch_texels(sampler2D frame, ivec2 first, ivec2 size) {
  EACH_TEXEL(texels[n] = texelFetch(frame, min(first + step_to(n), size - 1), 0));
}

// Additions are cheaper than clamps, and few colours come near the limit.
void make_texels_storable() {
  float total = 0.0;
  EACH_TEXEL(total += abs(texels[n].r) + abs(texels[n].g) + abs(texels[n].b));
  [[dont_flatten]] if (total >= largest_colour().b) {
    EACH_TEXEL(texels[n] = storable(texels[n].rgb, texels[n].a));
  }
}

void store_texels(writeonly image2D target, ivec2 first, ivec2 size) {
  EACH_TEXEL(texels[n] = encoded(texels[n]));
  if (within(first + step_to(own_pixels - 1), size)) {
    EACH_TEXEL(imageStore(target, first + step_to(n), texels[n]));
    return;
  }
  EACH_TEXEL(if (within(first + step_to(n), size)) imageStore(target, first + step_to(n), texels[n]));
}
