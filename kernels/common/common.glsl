#extension GL_EXT_control_flow_attributes : require

// Declares the work items that one group covers, where that is not one an invocation. The host reads it
// from the SPIR-V and derives the group counts, so a replacement shader may choose its own.
#define FOOTPRINT(x, y)                                 \
  layout(constant_id = 100) const uint footprint_x = x; \
  layout(constant_id = 101) const uint footprint_y = y

// Declares a constant that the host sets where it knows that a simpler case holds. Unlike a branch, it frees
// the registers of the code that is left out.
#define SHORT_PATH(name) layout(constant_id = 102) const bool name = false

// Declares a constant that the host sets where the frame and the target are one image. Pixels that do not
// change then need not be read or written.
#define IN_PLACE(name) layout(constant_id = 113) const bool name = false

// Set for a GPU that spills, or runs half as many threads, when each holds several pixels or particles at
// once.
layout(constant_id = 105) const bool few_registers = false;

#ifdef SHAPED
// A shader is built a second time for `rainbench tune`, with these constants in place of its own shape.
// tuning/tunables.cpp sets them. The shaders that draw streaks always have them, so the defaults are theirs.
// Do constant arithmetic on them a component at a time: Debian 12's validation layer folds a vector's into
// invalid SPIR-V.
layout(constant_id = 100) const int tile_width = 16;
layout(constant_id = 101) const int tile_height = 32;
layout(local_size_x = 128, local_size_x_id = 106) in;
layout(constant_id = 107) const int patch_width = 8;
layout(constant_id = 108) const int patches_across = 1;
layout(constant_id = 109) const int patches_down = 4;
layout(constant_id = 110) const int runs_across = 2;
layout(constant_id = 111) const int runs_down = 2;
layout(constant_id = 112) const int band_pixels = 128;
const ivec2 patch_size = ivec2(patch_width, 32 / patch_width);
const ivec2 tile_size = ivec2(tile_width, tile_height);
const uint group_size = 32 * runs_across * runs_down;
#else
#define band_pixels 128
#endif

// A vertex or fragment shader defines this, since it has no groups.
#ifndef DRAWS
// The group's place in a list of items that the host laid over x and y.
uint list_group() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }

// The group's tile, counted from the far corner if `backwards`. A pass that walks against the one before it
// starts on what that left in the cache.
ivec2 tile_of_group(bool backwards) {
  return ivec2(backwards ? gl_NumWorkGroups.xy - 1u - gl_WorkGroupID.xy : gl_WorkGroupID.xy);
}

// The same, but down each column of a band of pixels, which is faster where memory binds: images are
// stored in tall blocks. What is left below the last band goes row by row.
ivec2 tile_in_bands(bool backwards, ivec2 tile_pixels) {
  uint band = max(band_pixels / tile_pixels.y, 1);
  uvec2 place = uvec2(tile_of_group(backwards));
  uint top = place.y / band * band;
  uint index = place.y % band * gl_NumWorkGroups.x + place.x;
  return ivec2(top + band <= gl_NumWorkGroups.y ? uvec2(index / band, top + index % band) : place);
}
#endif

bool within(ivec2 pixel, ivec2 size) { return pixel.x < size.x && pixel.y < size.y; }

float sat(float x) { return clamp(x, 0.0, 1.0); }

float smoothed(float x) {
  float t = sat(x);
  return t * t * (3.0 - 2.0 * t);
}

// Unlike mix(), gives `a` exactly where `t` is 0 or `b` equals it.
float blend(float a, float b, float t) { return a + (b - a) * t; }
vec3 blend(vec3 a, vec3 b, float t) { return a + (b - a) * t; }

// A texel seen through rain or snow. exp(0) need not be exactly 1.
vec4 veiled(vec4 texel, vec3 colour, float density) {
  return vec4(blend(texel.rgb, colour, density > 0.0 ? sat(1.0 - exp(-density)) : 0.0), texel.a);
}

// pcg4d, from Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020).
uvec4 hash(uint a, uint b, uint c, uint d) {
  uvec4 v = uvec4(a, b, c, d) * 1664525u + 1013904223u;
  [[unroll]] for (int stir = 0; stir < 2; ++stir) {
    if (stir == 1) v ^= v >> 16;
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
  }
  return v;
}

float unit(uint word) { return float(word >> 8) * (1.0 / 16777216.0); }
float hi(uint word) { return float(word >> 16) * (1.0 / 65536.0); }
float lo(uint word) { return float(word & 0xffffu) * (1.0 / 65536.0); }
