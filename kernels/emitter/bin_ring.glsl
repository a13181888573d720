// The emitter's particles, for binning: this frame's new spawns are still on their way into the ring.
#include "emitter/spawn.glsl"

layout(binding = 0) buffer Ring { Spawn ring[]; };
layout(binding = 1) readonly buffer Fresh { Spawn fresh[]; };

// Here `i` counts from the first new spawn, and on through ever older particles.
uint place_in_ring(Source source, uint i) {
  uint place = source.first_fresh + i;
  return place < source.count ? place : place - source.count;
}

// An invocation sees its own stores, so it needs no branch, which would make its loads wait for each other.
Particle own_nearest_copy(Source source, uint i) { return fallen(source, ring[place_in_ring(source, i)]); }

Particle nearest_copy(Source source, uint i) {
  return i < source.fresh_count ? fallen(source, fresh[i]) : own_nearest_copy(source, i);
}

uint listed_as(Source source, uint i) { return place_in_ring(source, i); }
