// The tuned splash of one tile. Fast because, outside the droplets, one narrow sample of both pages' tilts is
// all that is filtered; and only tiles near the burst hash it, once, and keep the particles that touch them.
// On an H100 the narrow sample saves a tenth of the time.
#include "common/inset.glsl"

const uint most_burst = 256;
shared uint burst_touching[most_burst / 32];  // bits keep the order of the sum the same on every run

// Whether the tile meets the box around all that burst_particle() can give.
bool near_burst(ivec2 corner) {
  vec2 middle = impact + vec2(0.0, float(size.y) * (1.5 * age - 1.0) * age);
  vec2 extent = float(size.y) * (vec2(1.2, 0.6) * age + 0.021) + 0.5 * vec2(tile_size);
  return burst > 0u &&
         all(lessThan(abs(vec2(corner + ivec2(tile_size.x / 2, tile_size.y / 2)) - middle), extent));
}

void find_burst(ivec2 corner) {
  if (gl_LocalInvocationIndex < most_burst / 32u) burst_touching[gl_LocalInvocationIndex] = 0u;
  barrier();
  for (uint i = gl_LocalInvocationIndex; i < burst; i += group_size) {
    vec3 particle = burst_particle(i);
    if (distance(particle.xy, clamp(particle.xy, vec2(corner), vec2(corner + tile_size))) < particle.z)
      atomicOr(burst_touching[i / 32u], 1u << (i % 32u));
  }
  barrier();
}

vec3 spark_at(vec2 pixel, vec2 centre, float per_radius) {
  return burst_colour * (smoothed(1.0 - distance(pixel, centre) * per_radius) * burst_light);
}

void add_burst(vec2 first) {
  for (uint word = 0u; word * 32u < burst; ++word) {
    for (uint left = burst_touching[word]; left != 0u; left &= left - 1u) {
      vec3 particle = burst_particle(word * 32u + findLSB(left));
      float per_radius = 1.0 / particle.z;
      EACH_TEXEL(texels[n].rgb += spark_at(first + vec2(step_to(n)), particle.xy, per_radius));
    }
  }
}

void displace(inout vec4 texel, vec2 pixel, vec2 slope, float tilt) {
  float push = tilt * (slope.y + 0.5) * (strength * float(size.y));
  if (push != 0.0) texel.rgb = sample_within(frame, pixel - slope * push, size);
}

float shade_of(float slope, float tilt) {
  float lift = slope * (slope < 0.0 ? 1.2 : 1.6);
  return 1.0 + lift * (sat(4.0 * tilt) * shading);
}

void refract_through_droplets(vec2 first) {
  vec2 weights = vec2(1.0 - turn, turn) * page_scale;
  vec2 u[own_pixels];
  float tilt[own_pixels];
  vec2 slope[own_pixels];
  EACH_OWN_PIXEL(n) {
    u[n] = (first + vec2(step_to(n))) * maps_per_pixel - vec2(0.0, scroll);
    tilt[n] = dot(textureLod(tilts, u[n], 0.0).xy, weights);
  }
  float any_tilt = 0.0;
  EACH_OWN_PIXEL(n) { any_tilt += tilt[n]; }
  if (any_tilt == 0.0) return;
  EACH_OWN_PIXEL(n) { slope[n] = mat2(textureLod(slopes, u[n], 0.0)) * weights; }
  EACH_TEXEL(displace(texels[n], first + vec2(step_to(n)), slope[n], tilt[n]));
  EACH_TEXEL(texels[n].rgb *= shade_of(slope[n].y, tilt[n]));
}

float redness_of(float square) { return smoothed(sqrt(square) * (1.0 / 0.7) - 0.8 / 0.7) * vignette; }

void redden_edges(vec2 first) {
  float squares[own_pixels];
  float most = 0.0;
  EACH_OWN_PIXEL(n) {
    vec2 from_middle = (first + vec2(step_to(n))) * per_half_size - 1.0;
    squares[n] = dot(from_middle, from_middle);
    most = max(most, squares[n]);
  }
  if (most <= 0.64) return;
  EACH_TEXEL(texels[n].rgb = blend(texels[n].rgb, edge_colour, redness_of(squares[n])));
}

// Leaves this invocation's finished pixels in `texels`.
void splash_tile(ivec2 corner) {
  ivec2 first = corner + first_in_tile();
  fetch_texels(frame, first, size);
  vec2 centre = vec2(first) + 0.5;
  refract_through_droplets(centre);
  redden_edges(centre);
  if (near_burst(corner)) {
    find_burst(corner);
    add_burst(centre);
  }
  make_texels_storable();
}
