// Texels as two words, for shared memory.
uvec2 pack_halves(vec4 values) { return uvec2(packHalf2x16(values.xy), packHalf2x16(values.zw)); }
vec4 unpack_halves(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }

// Returns the codes as halves, which hold them exactly. Conversions between floats and integers run at a
// fraction of a GPU's speed, so this drops the 8 bits that follow the point in a float above 2^15.
uvec2 round_to_codes(inout vec4 texel, vec4 largest) {
  vec4 codes =
      uintBitsToFloat(floatBitsToUint(clamp(texel, 0.0, 1.0) * largest + 32768.5) & ~0xffu) - 32768.0;
  texel = codes * (1.0 / largest);
  return pack_halves(codes);
}
