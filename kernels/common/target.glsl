// How a colour gets into a frame of any format.
#ifndef TARGET_GLSL
#define TARGET_GLSL

// The VkFormat of the images that the shader writes. The host sets it only for these three.
layout(constant_id = 103) const uint target_format = 0u;
const bool to_srgb8 = target_format == 43u;
const bool to_rgb10a2 = target_format == 64u;
const bool to_r11g11b10 = target_format == 122u;

// A store beyond a format's largest float may give infinity, which would spread through every later filter.
vec3 largest_colour() { return to_r11g11b10 ? vec3(65024.0, 65024.0, 64512.0) : vec3(65504.0); }
vec4 storable(vec3 colour, float alpha) {
  return vec4(clamp(colour, -largest_colour(), largest_colour()), alpha);
}

// From 0 to 32767. Conversions and round() run at a fraction of a GPU's speed, so this drops the 8 bits that
// follow the point in a float above 2^15.
vec4 nearest_whole(vec4 x) { return uintBitsToFloat(floatBitsToUint(x + 32768.5) & ~0xffu) - 32768.0; }

// Rounded here, since a store may take either neighbour, and a pixel that nothing touched must keep its code.
// On an H100, a fitted curve with one root in place of pow() is slower.
vec3 srgb_codes(vec3 colour) {
  vec3 light = clamp(colour, 0.0, 1.0);
  vec3 curved = 255.0 * 1.055 * pow(light, vec3(1.0 / 2.4)) - 255.0 * 0.055;
  vec3 codes = mix(curved, 255.0 * 12.92 * light, lessThanEqual(light, vec3(0.0031308)));
  return nearest_whole(codes.rgbb).rgb * (1.0 / 255.0);
}

// What to store. An sRGB image is written through a UNORM view, which encodes nothing.
vec4 encoded(vec4 texel) { return to_srgb8 ? vec4(srgb_codes(texel.rgb), texel.a) : texel; }

#endif
