// Writes a tile's part of both soft copies. Needs `frame`, `size`, `quarter`, `sixteenth`, `group_size` and
// `tile_size` (a multiple of 16 each way).
#include "common/rounding.glsl"

const ivec2 quarter_tile = ivec2(tile_size.x / 4, tile_size.y / 4);
const ivec2 sixteenth_tile = ivec2(tile_size.x / 16, tile_size.y / 16);
const uint quarter_count = quarter_tile.x * quarter_tile.y;

// The device's filter keeps more digits than the format, so one sample can stand for four texels.
SHORT_PATH(filtered);

// A pair of columns of narrow texels is as wide as one of the others.
const uint parts = narrow_texels || filtered ? 2u : 4u;

// The sums of each quarter texel's columns, or pairs of them. The padding spreads them over the banks.
const uint part_stride = quarter_count + 2u;
shared vec4 columns[parts * part_stride];

// 16. With the filter, a loop to this bound cannot be unrolled, and so leaves registers for more groups.
uint sixteen() { return filtered ? 16u + (uint(size.x) >> 20) : 16u; }

ivec2 place_in(ivec2 extent, uint index) { return ivec2(index % uint(extent.x), index / uint(extent.x)); }

// Neighbouring invocations take neighbouring columns, so that their reads share cache lines.
void sum_columns(ivec2 tile, bool by_filter) {
  [[unroll]] for (uint start = 0u; start < parts * quarter_count; start += group_size) {
    uint index = start + gl_LocalInvocationIndex;
    if (index >= parts * quarter_count) break;
    ivec2 block = 4 * (tile * quarter_tile + place_in(quarter_tile, index / parts));
    // Past the edge, the sixteenth repeats the quarter's last texel.
    block = min(block, (size - 1) & ~3);
    vec4 sum = vec4(0.0);
    if (by_filter) {
      vec2 upper = vec2(block) + vec2(1u + 2u * (index % parts), 1.0);
      sum = 4.0 * (textureLod(frame, upper, 0.0) + textureLod(frame, upper + vec2(0.0, 2.0), 0.0));
    } else {
      [[unroll]] for (uint n = 0u; n < sixteen(); n += parts)
        sum += texelFetch(frame, min(block + ivec2(index % parts + n % 4u, n / 4u), size - 1), 0);
    }
    columns[index % parts * part_stride + index / parts] = sum;
  }
}

// Rounding to the nearest keeps a filtered mean between the two neighbours of the true one.
vec4 to_store(vec4 mean) {
  if (!filtered) return encoded(mean);
  round_to_format(mean);
  return mean;
}

void store_quarter(ivec2 tile, vec4 mean) {
  ivec2 texel = tile * quarter_tile + place_in(quarter_tile, gl_LocalInvocationIndex);
  if (within(4 * texel, size)) imageStore(quarter, texel, to_store(mean));
}

void store_sixteenth(ivec2 tile, uint index) {
  ivec2 local = place_in(sixteenth_tile, index);
  ivec2 texel = tile * sixteenth_tile + local;
  if (index >= quarter_count / 16u || !within(16 * texel, size)) return;
  vec4 sum = vec4(0.0);
  [[unroll]] for (int n = 0; n < 16; ++n)
    sum += columns[(4 * local.y + n / 4) * quarter_tile.x + 4 * local.x + n % 4];
  imageStore(sixteenth, texel, to_store(sum * (1.0 / 16.0)));
}

void store_soft_copies(ivec2 tile) {
  uint index = gl_LocalInvocationIndex;
  // The sampler clamps to the image, which may be larger than the frame.
  if (filtered && (within((tile + 1) * tile_size - 1, size) || size == textureSize(frame, 0))) {
    sum_columns(tile, true);
  } else {
    sum_columns(tile, false);
  }
  barrier();
  if (index < quarter_count) {
    vec4 mean = columns[index];
    [[unroll]] for (uint part = 1u; part < parts; ++part)
      mean += columns[part * part_stride + index];
    mean *= 1.0 / 16.0;
    if (!filtered) store_quarter(tile, mean);
    columns[index] = mean;
  }
  barrier();
  // Rounding takes time, so with the filter the two copies are stored side by side.
  if (filtered && index < quarter_count) store_quarter(tile, columns[index]);
  store_sixteenth(tile, filtered ? group_size - 1u - index : index);
}
