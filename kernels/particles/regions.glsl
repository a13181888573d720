// Particles that never expire, in regions that follow the camera. Positions are 32-bit fixed-point shares of
// a region, which wrap exactly however much time has passed.
struct Source {
  uvec3 travel;  // (time * velocity + blown) / region; in 256ths of that on an axis that slants
  uint seed;
  vec3 origin;  // of the lowest live region, from the camera
  uint clock;   // time / 2 pi
  vec3 heading;
  float turbulence;
  vec2 region;  // width and height
  uint count;
  uint flags;
};
// Bits 0 to 2 of the flags are the slot that holds the lowest region.
const uint eight_regions_flag = 8u;
const uint snow_flag = 16u;
const uint resting_shift = 8u;  // above it, the least 256 * slant at which a particle moves

const float per_turn = 1.0 / 4294967296.0;

uint slots_of(Source source) { return (source.flags & eight_regions_flag) != 0u ? 8u : 4u; }

float sight_of(Source source) { return 0.5 * source.region.x; }
float ceiling_of(Source source) { return slots_of(source) == 8u ? 0.0 : source.region.y; }

// Vulkan's own cos is good to only 2^-11. This is the sine's series, around a quarter turn.
float cos_of_turn(uint turn) {
  float x = (0.25 - abs(float(int(turn)) * per_turn)) * 6.283185307;
  float s = x * x;
  return x +
         x * s *
             (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0 - s / 39916800.0))));
}

uint drift(Source source, uint twelve_bits) {
  float regions = source.turbulence * cos_of_turn(source.clock - (twelve_bits << 20)) / source.region.x;
  return uint(int((regions - round(regions)) * 2147483648.0)) << 1;
}

// Its copy in the lowest live region.
Particle lowest_copy(Source source, uint i) {
  uvec4 v = hash(i, 0u, 4u, source.seed);
  uint slant = 256u + (v.w >> 24);
  bool snow = (source.flags & snow_flag) != 0u;
  uvec3 phase = v.xyz & 0xffffff00u;
  vec3 heading = source.heading;
  if (snow) {
    phase += source.travel + uvec3(drift(source, (v.w >> 12) & 4095u), 0u, drift(source, v.w & 4095u));
  } else {
    phase += source.travel * uvec3(slant, 1u, slant);
    heading *= vec3(slant, 256.0, slant);
  }
  heading = slant >= source.flags >> resting_shift ? normalize(heading) : vec3(0.0);
  vec3 local = vec3(phase) * (per_turn * source.region.xyx);
  return Particle(source.origin + local, local.y, heading, 256.0 / float(slant), snow);
}

// From the lowest region to the one in this slot.
vec3 slot_offset(Source source, uint slot) {
  uint further = slot ^ source.flags;
  return vec3(further & 1u, (further >> 2) & 1u, (further >> 1) & 1u) * source.region.xyx;
}

Particle copy_in_slot(Source source, uint i, uint slot) {
  Particle particle = lowest_copy(source, i);
  particle.position += slot_offset(source, slot);
  return particle;
}

// The only copy that can be in sight.
Particle nearest_copy(Source source, uint i) {
  Particle particle = lowest_copy(source, i);
  vec3 onward = source.region.xyx;
  if (slots_of(source) == 4u) onward.y = 0.0;
  particle.position += mix(vec3(0.0), onward, lessThan(particle.position, -0.5 * source.region.xyx));
  return particle;
}
