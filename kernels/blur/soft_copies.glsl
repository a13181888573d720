// Writes a tile's part of both soft copies. Needs `frame`, `size`, `quarter`, `sixteenth`, `group_size` and
// `tile_size` (a multiple of 16 each way).
#include "common/target.glsl"

const ivec2 quarter_tile = ivec2(tile_size.x / 4, tile_size.y / 4);
const ivec2 sixteenth_tile = ivec2(tile_size.x / 16, tile_size.y / 16);
const uint quarter_count = quarter_tile.x * quarter_tile.y;

// A texel has 4 bytes, so that a pair of columns is as wide as one of 8 bytes.
SHORT_PATH(narrow_texels);
const uint parts = narrow_texels ? 2u : 4u;

// The sums of each quarter texel's columns, or pairs of them. The padding spreads them over the banks.
shared vec4 columns[4][quarter_count + 2];

ivec2 place_in(ivec2 extent, uint index) { return ivec2(index % uint(extent.x), index / uint(extent.x)); }

// Neighbouring invocations take neighbouring columns, so that their reads share cache lines.
void sum_columns(ivec2 tile) {
  [[unroll]] for (uint start = 0u; start < parts * quarter_count; start += group_size) {
    uint index = start + gl_LocalInvocationIndex;
    if (index >= parts * quarter_count) break;
    // Past the edge, the sixteenth repeats the quarter's last texel.
    ivec2 block = 4 * min(tile * quarter_tile + place_in(quarter_tile, index / parts), (size - 1) >> 2);
    vec4 sum = vec4(0.0);
    [[unroll]] for (uint n = 0u; n < 16u; n += parts)
      sum += texelFetch(frame, min(block + ivec2(index % parts + n % 4u, n / 4u), size - 1), 0);
    columns[index % parts][index / parts] = sum;
  }
}

void store_soft_copies(ivec2 tile) {
  uint index = gl_LocalInvocationIndex;
  sum_columns(tile);
  barrier();
  if (index < quarter_count) {
    vec4 mean = columns[0][index] + columns[1][index];
    if (!narrow_texels) mean += columns[2][index] + columns[3][index];
    mean *= 1.0 / 16.0;
    ivec2 texel = tile * quarter_tile + place_in(quarter_tile, index);
    if (within(4 * texel, size)) imageStore(quarter, texel, encoded(mean));
    columns[0][index] = mean;
  }
  barrier();
  ivec2 local = place_in(sixteenth_tile, index);
  ivec2 texel = tile * sixteenth_tile + local;
  if (index >= quarter_count / 16u || !within(16 * texel, size)) return;
  vec4 sum = vec4(0.0);
  [[unroll]] for (int n = 0; n < 16; ++n)
    sum += columns[0][(4 * local.y + n / 4) * quarter_tile.x + 4 * local.x + n % 4];
  imageStore(sixteenth, texel, encoded(sum * (1.0 / 16.0)));
}
