#version 450
// The tuned splash, and the soft copies of its output for the lens that follows. Fast because the blur takes
// the tile from shared memory and never reads the frame, and few invocations stay for it.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(2, 2);
const ivec2 runs = ivec2(2, 2);
#include "common/rounding.glsl"
#include "common/tile.glsl"
#include "splash/splash.glsl"
#include "splash/splash_tile.glsl"

layout(binding = 4) uniform writeonly image2D quarter;
layout(binding = 5) uniform writeonly image2D sixteenth;

// A block is the 4 x 4 pixels of one texel of the quarter. The 16 blocks of a texel of the sixteenth have
// consecutive numbers.
const uint block_count = tile_size.x * tile_size.y / 16;
const uint sixteenths_across = tile_size.x / 16;

// Rounded here and not by the store, so that the blur sees exactly what the image holds. The padding spreads
// a block over the banks.
shared uvec2 stored[16][block_count + 1];
shared vec4 means[block_count];

uint within_four(uvec2 place) { return place.y % 4u * 4u + place.x % 4u; }

uint block_of(uvec2 local) {
  return (local.y / 16u * sixteenths_across + local.x / 16u) * 16u + within_four(local / 4u);
}

ivec2 corner_of(uint block) {
  uint large = block / 16u;
  return 16 * ivec2(large % sixteenths_across, large / sixteenths_across) +
         4 * ivec2(block % 4u, block / 4u % 4u);
}

// `last` is the frame's last pixel, counted from the tile's corner.
vec4 mean_of(uint block, ivec2 last) {
  vec4 sum = vec4(0.0);
  if (!few_registers && within(tile_size - 2, last)) {
    [[unroll]] for (uint n = 0u; n < 16u; ++n)
      sum += unpack_halves(stored[n][block]);
  } else {
    // Past the edge, the sixteenth repeats the quarter's last texel.
    ivec2 first = min(corner_of(block), last & ~3);
    [[dont_unroll]] for (int n = 0; n < 16; ++n) {
      uvec2 local = min(first + ivec2(n % 4, n / 4), last);
      sum += unpack_halves(stored[within_four(local)][block_of(local)]);
    }
  }
  return sum * (light_of_one() / 16.0);
}

void keep_and_store(vec4 texel, ivec2 corner, ivec2 local) {
  stored[within_four(local)][block_of(local)] = round_to_format(texel);
  if (within(corner + local, size)) imageStore(target, corner + local, texel);
}

void main() {
  ivec2 corner = tile_in_bands(backwards, tile_size) * tile_size;
  splash_tile(corner);
  ivec2 first = first_in_tile();
  EACH_TEXEL(keep_and_store(texels[n], corner, first + step_to(n)));
  barrier();
  uint lane = gl_LocalInvocationIndex;
  if (lane < block_count) {
    vec4 mean = mean_of(lane, size - 1 - corner);
    ivec2 pixel = corner + corner_of(lane);
    if (within(pixel, size)) imageStore(quarter, pixel >> 2, encoded(mean));
    means[lane] = mean;
  }
  barrier();
  if (lane >= block_count / 16u) return;
  vec4 sum = vec4(0.0);
  [[unroll]] for (uint n = 0u; n < 16u; ++n)
    sum += means[16u * lane + n];
  ivec2 pixel = corner + corner_of(16u * lane);
  if (within(pixel, size)) imageStore(sixteenth, pixel >> 4, encoded(sum * (1.0 / 16.0)));
}
