// Rounds a texel to the nearest value of the target's format. A store might take either neighbour.
#include "common/target.glsl"

// Set where a texel has 4 bytes, which tells rgba8 from rgba16f.
layout(constant_id = 115) const bool narrow_texels = false;

vec4 largest_codes() { return to_rgb10a2 ? vec4(1023.0, 1023.0, 1023.0, 3.0) : vec4(255.0); }
const bool to_linear_codes = narrow_texels && !to_r11g11b10 && !to_srgb8;

uvec2 pack_halves(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }
vec4 unpack_halves(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }

// Leaves what to store, and returns four halves. Times light_of_one(), they are what a load would give.
uvec2 round_to_format(inout vec4 texel) {
  if (to_srgb8) {
    // A load may err by half a code, so the light need not be worked out again from the code.
    uvec2 light = pack_halves(clamp(texel, 0.0, 1.0));
    texel = encoded(texel);
    return light;
  }
  if (to_linear_codes) {
    vec4 codes = nearest_whole(clamp(texel, 0.0, 1.0) * largest_codes());
    texel = codes * (1.0 / largest_codes());
    return pack_halves(codes);
  }
  // Floats of 11 and 10 bits are halves without their sign and their last 4 or 5 digits.
  uvec2 words = to_r11g11b10 ? (pack_halves(vec4(max(texel.rgb, 0.0), 1.0)) + uvec2(0x80008u, 0x10u)) &
                                   uvec2(0x7ff07ff0u, 0x7fff7fe0u)
                             : pack_halves(texel);
  texel = unpack_halves(words);
  return words;
}

vec4 light_of_one() { return to_linear_codes ? 1.0 / largest_codes() : vec4(1.0); }
