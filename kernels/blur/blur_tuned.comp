#version 450
// Fast because one dispatch makes both copies: the quarter's texels meet in shared memory, so the frame is
// read once and nothing is read back. Where it can, the sampler averages four texels at a time.
// On an H100 the read is nine tenths of the time: other tiles, shuffles and a non-temporal hint gain nothing.
#include "common/common.glsl"

#ifndef SHAPED
const uint group_size = 128;
const ivec2 tile_size = ivec2(32, 32);
layout(local_size_x = group_size) in;
FOOTPRINT(tile_size.x, tile_size.y);
#endif

layout(binding = 0) uniform sampler2D frame;
layout(binding = 1) uniform writeonly image2D quarter;
layout(binding = 2) uniform writeonly image2D sixteenth;
layout(push_constant) uniform Push { ivec2 size; };

#include "blur/soft_copies.glsl"

void main() { store_soft_copies(tile_in_bands(false, tile_size)); }
