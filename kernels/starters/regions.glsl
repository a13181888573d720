// Needs hash(), and the host's travel, clock, origin, region and flags. Positions are 32-bit fixed-point
// shares of a region, which wrap exactly however much time has passed.

struct Particle {
  vec3 local;    // in its region
  vec3 heading;  // of length 1, or 0 at rest
  float scale;
};

bool is_snow() { return (flags & 16u) != 0u; }
bool has_eight_regions() { return (flags & 8u) != 0u; }

// Vulkan's own cos is good to only 2^-11, so this is the sine's series, around a quarter turn.
float cosine(uint turn) {
  float x = (0.25 - abs(float(int(turn)) / 4294967296.0)) * 6.283185307, sum = 1.0;
  for (int n = 11; n > 1; n -= 2) sum = 1.0 - sum * x * x / float(n * (n - 1));
  return x * sum;
}

uint drift(uint bits) {
  float regions = turbulence * cosine(clock - (bits << 20)) / region.x;
  return uint(int((regions - round(regions)) * 2147483648.0)) << 1;
}

Particle particle_of(uint index) {
  uvec4 v = hash(uvec4(index, 0u, 4u, seed));
  uint slant = 256u + (v.w >> 24);
  uvec3 slanted = is_snow() ? uvec3(1u) : uvec3(slant, 1u, slant);
  uvec3 phase = (v.xyz & 0xffffff00u) + travel * slanted;
  if (is_snow()) phase += uvec3(drift(v.w >> 12), 0u, drift(v.w));
  vec3 heading = is_snow() ? velocity : velocity * vec3(slant, 256.0, slant);
  return Particle(vec3(phase) * (region.xyx / 4294967296.0),
                  slant >= flags >> 8 ? normalize(heading) : vec3(0.0), 256.0 / float(slant));
}
