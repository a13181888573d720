// Fast because each invocation has all its reads in flight before its first write.
// Needs `banded`, and what tile.glsl needs.
#include "common/tile.glsl"

layout(binding = 0) uniform sampler2D frame;
layout(binding = 1) uniform writeonly image2D target;
layout(push_constant) uniform Push { ivec2 size; };

void main() {
  ivec2 first =
      (banded ? tile_in_bands(false, tile_size) : tile_of_group(false)) * tile_size + first_in_tile();
  fetch_texels(frame, first, size);
  store_texels(target, first, size);
}
