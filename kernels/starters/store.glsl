float srgb(float light) { return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1.0 / 2.4) - 0.055; }

// A storage image does not encode sRGB by itself.
vec4 to_store(vec4 texel) {
  if (encode_srgb != 0u) return vec4(srgb(texel.r), srgb(texel.g), srgb(texel.b), texel.a);
  return texel;
}
