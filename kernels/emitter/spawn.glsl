// Particles that the host spawns above the camera, and that fall from there.
struct Spawn {
  float x;  // from the anchor
  float z;
  uint phase;
};

struct Source {
  vec3 velocity;
  uint clock;   // time / life, as a 32-bit fraction
  vec3 camera;  // from the anchor, which lies on the ground
  float life;
  vec3 heading;
  float ceiling;
  uint first_fresh;  // the place in the ring of this frame's new spawns
  uint fresh_count;
  uint sight_bits;
  uint count;
};

float sight_of(Source source) { return uintBitsToFloat(source.sight_bits); }
float ceiling_of(Source source) { return source.ceiling; }

Particle fallen(Source source, Spawn spawn) {
  float lived = float(source.clock + spawn.phase) * (1.0 / 4294967296.0) * source.life;
  vec3 world = vec3(spawn.x, source.ceiling, spawn.z) + source.velocity * lived;
  return Particle(world - source.camera, world.y, source.heading, 1.0, false);
}
