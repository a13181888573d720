// From a particle in the world to what it adds to a pixel.
#include "streaks/view.glsl"

struct Particle {
  vec3 position;  // from the camera
  float height;   // in its region
  vec3 heading;   // of length 1, or 0 at rest
  float scale;
  bool flake;
};

// In pixels.
struct Streak {
  vec2 start;
  vec2 along;
  float radius;
  float weight;  // what it adds at its middle, in units of the sum
  float z;
};

const float sum_unit = 65536.0;
const uint saturated = 32u << 16;

vec2 on_screen(View view, vec3 x) { return 0.5 * vec2(view.size) + vec2(x.x, -x.y) / x.z; }

float fade_of(View view, Particle particle) {
  vec3 centre = to_view(view, particle.position);
  float fade =
      sat((centre.z - 0.5) / 0.5) * sat((view.sight - length(particle.position)) / (view.sight / 4.0));
  if (view.ceiling > 0.0) fade *= sat(particle.height / 0.1) * sat((view.ceiling - particle.height) / 0.1);
  return fade;
}

Streak streak_of(View view, Particle particle, float fade) {
  vec3 centre = to_view(view, particle.position);
  vec3 half_streak = to_view(view, particle.heading) * (view.streak_length * particle.scale / 2.0);
  float exact = view.radius * particle.scale / centre.z;
  float radius = max(exact, 1.0);
  float thin = min(exact, 1.0);
  if (particle.flake) thin *= thin;
#ifdef SHELTER_GLSL
  if (sheltered) fade *= share_in_the_open(particle.position);
#endif
  vec2 start = on_screen(view, centre - half_streak);
  return Streak(start, on_screen(view, centre + half_streak) - start, radius,
                sum_unit * view.opacity * fade * thin, centre.z);
}

// False if it has faded.
bool project(View view, Particle particle, out Streak streak) {
  float fade = fade_of(view, particle);
  if (fade <= 0.0) return false;
  streak = streak_of(view, particle, fade);
#ifdef SHELTER_GLSL
  if (sheltered) return streak.weight > 0.0;
#endif
  return true;
}

// Of length 1. Any will do for a streak of no length.
vec2 heading_of(Streak streak) {
  float pixels = length(streak.along);
  return pixels > 1e-6 ? streak.along / pixels : vec2(0.0, 1.0);
}

vec2 across(vec2 axis) { return vec2(axis.y, -axis.x); }

// The first and last pixel of the frame that it may touch; the last is before the first if there is none.
ivec4 box_of(View view, Streak streak) {
  vec2 low = streak.start + min(streak.along, 0.0) - streak.radius;
  vec2 high = streak.start + max(streak.along, 0.0) + streak.radius;
  vec2 size = vec2(view.size);
  return ivec4(clamp(ceil(low - 0.5), vec2(0.0), size), clamp(floor(high - 0.5), vec2(-1.0), size - 1.0));
}

// Binning cuts the frame into tiles of 2 to the power of these many pixels. Rain falls, so they stand
// upright.
const ivec2 bin_bits = ivec2(4, 5);
const ivec2 bin_size = ivec2(1 << bin_bits.x, 1 << bin_bits.y);

uint bin_index(ivec2 size, ivec2 bin) { return bin.y * (((size.x - 1) >> bin_bits.x) + 1) + bin.x; }
