// What the splash kernels share: their interface, and where the burst's particles are.
layout(binding = 0) uniform sampler2D frame;
// Both hold a page and the next one, as half floats times 255 / 256. Every code is then exact, and a flat
// texel's tilt is 0, which any filter keeps.
layout(binding = 1) uniform sampler2D tilts;   // 1 - b
layout(binding = 2) uniform sampler2D slopes;  // r - 0.5 and g - 0.5
layout(binding = 3) uniform writeonly image2D target;
layout(push_constant) uniform Push {
  ivec2 size;
  vec2 impact;  // in pixels
  vec2 per_half_size;
  float maps_per_pixel;  // tiling / H
  float scroll;          // flow * age * tiling, less its whole maps
  float turn;            // from the page to the next one
  float strength;        // these three are multiplied by a
  float shading;
  float vignette;
  float age;
  float burst_light;  // sat(1 - age / 0.5) * a
  uint burst;
  uint seed;
  bool backwards;
};

const float page_scale = 256.0 / 255.0;
const vec3 edge_colour = vec3(0.8, 0.02, 0.02);
const vec3 burst_colour = vec3(0.5, 0.6, 0.7);

// Its centre and radius, in pixels.
vec3 burst_particle(uint i) {
  uvec4 v = hash(i, 0u, 3u, seed);
  vec2 flight = vec2(1.2 * (2.0 * unit(v.x) - 1.0) * age, -(0.4 + 1.2 * unit(v.y)) * age + 1.5 * age * age);
  return vec3(impact + float(size.y) * flight, float(size.y) * blend(0.006, 0.02, unit(v.z)));
}
