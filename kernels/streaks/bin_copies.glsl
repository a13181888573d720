// Lays a bin's sums over the frame, and writes its part of the soft copies for the lens that follows. Fast
// because the blur reads nothing, and needs no shared memory but the sums'. Four invocations take each block
// of 4 x 4 pixels, so each can add up its own.
#include "common/rounding.glsl"

layout(binding = 8) uniform writeonly image2D quarter;
layout(binding = 9) uniform writeonly image2D sixteenth;

const uint channels = to_r11g11b10 ? 3u : 4u;
const uint block_count = bin_size.x * bin_size.y / 16;
// A channel of the invocations' totals takes this much of `sums`. The padding spreads them over the banks.
const uint channel_words = 4u * block_count + 4u;

ivec2 corner_of(uint block) { return 4 * ivec2(block % 4u, block / 4u); }

ivec2 in_block(int n) {
  uint lane = gl_LocalInvocationIndex;
  return ivec2(lane % 2u, lane / 2u % 2u) + 2 * ivec2(n % 2, n / 2);
}

// Past the frame's edge, the quarter repeats its last pixel, and the sixteenth the quarter's last texel.
ivec2 repeated(int n) {
  ivec2 last = view.size - 1 - corner;
  return min(min(corner_of(gl_LocalInvocationIndex / 4u), last & ~3) + in_block(n), last);
}

// Returns what a load would give, in units of light_of_one().
vec4 store_rounded(vec4 texel, ivec2 local, bool changed) {
  uvec2 words = round_to_format(texel);
  if (within(corner + local, view.size) && (changed || !in_place)) imageStore(target, corner + local, texel);
  return unpack_halves(words);
}

float sum_of_totals(uint channel, uint first, uint count) {
  float sum = 0.0;
  [[unroll]] for (uint n = 0u; n < count; ++n)
    sum += uintBitsToFloat(sums[channel * channel_words + first + n]);
  return sum;
}

void store_copies() {
  uint lane = gl_LocalInvocationIndex;
  uint block = lane % block_count;
  if (lane < block_count) {
    vec4 mean =
        vec4(sum_of_totals(0u, 4u * block, 4u), sum_of_totals(1u, 4u * block, 4u),
             sum_of_totals(2u, 4u * block, 4u), channels > 3u ? sum_of_totals(3u, 4u * block, 4u) : 1.0);
    ivec2 pixel = corner + corner_of(block);
    if (within(pixel, view.size)) imageStore(quarter, pixel >> 2, encoded(mean));
  } else if (lane < 2u * block_count) {
    // One channel of a row of blocks.
    pieces[block] = floatBitsToUint(sum_of_totals(block % 4u, block / 4u * 16u, 16u));
  }
  barrier();
  ivec2 pixel = corner + ivec2(0, 16u * lane);
  if (lane >= block_count / 16u || !within(pixel, view.size)) return;
  vec4 sum = vec4(0.0);
  [[unroll]] for (uint n = 16u * lane; n < 16u * lane + 16u; n += 4u)
    sum += uintBitsToFloat(uvec4(pieces[n], pieces[n + 1u], pieces[n + 2u], pieces[n + 3u]));
  imageStore(sixteenth, pixel >> 4, encoded(sum * (1.0 / 16.0)));
}

void finish_bin(bool with_rain) {
  EACH_TEXEL(texels[n] = texelFetch(frame, corner + repeated(n), 0));
  if (with_rain) {
    vec3 tint = colour;
    EACH_TEXEL(texels[n] = behind_sum(texels[n], tint, repeated(n)));
    barrier();
  }
  vec4 total = vec4(0.0);
  ivec2 block = corner_of(gl_LocalInvocationIndex / 4u);
  EACH_TEXEL(total += store_rounded(texels[n], block + in_block(n), with_rain));
  total *= light_of_one() / 16.0;
  [[unroll]] for (uint channel = 0u; channel < channels; ++channel)
    sums[channel * channel_words + gl_LocalInvocationIndex] = floatBitsToUint(total[channel]);
  barrier();
  store_copies();
}
