#version 450
#include "common/common.glsl"
#include "common/target.glsl"
#include "splash/splash.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!within(pixel, size)) return;
  vec2 p = vec2(pixel) + 0.5;
  vec4 own = texelFetch(frame, pixel, 0);

  vec2 u = p * maps_per_pixel - vec2(0.0, scroll);
  vec2 both_tilts = textureLod(tilts, u, 0.0).xy * page_scale;
  vec4 both_slopes = textureLod(slopes, u, 0.0) * page_scale;
  float tilt = blend(both_tilts.x, both_tilts.y, turn);
  vec2 slope = both_slopes.xy + (both_slopes.zw - both_slopes.xy) * turn;
  float g = slope.y + 0.5;
  vec2 q = p - slope * tilt * g * strength * float(size.y);
  float ramp = g < 0.5 ? blend(0.4, 1.0, 2.0 * g) : blend(1.0, 1.8, 2.0 * g - 1.0);
  // A filter need not return a texel unchanged, even at its centre.
  vec3 c = q == p ? own.rgb : textureLod(frame, q, 0.0).rgb;
  c *= blend(1.0, ramp, sat(4.0 * tilt) * shading);
  c = blend(c, edge_colour, smoothed((length(2.0 * p / vec2(size) - 1.0) - 0.8) / 0.7) * vignette);
  for (uint i = 0u; i < burst; ++i) {
    vec3 particle = burst_particle(i);
    c += burst_colour * smoothed(1.0 - distance(p, particle.xy) / particle.z) * burst_light;
  }
  imageStore(target, pixel, encoded(storable(c, own.a)));
}
