// Bins the emitter's particles, and moves this frame's new spawns from host memory into the ring. Fast
// because those get groups of their own, which have little to draw and wait for the bus while the others
// work; and because groups that run together are of all ages, so that neither the bus nor any bin is crowded.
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

#include "streaks/draw_bin.glsl"

// Past the end it repeats its first spawn, for the same reason.
void keep_fresh(uint first) {
  if (first >= source.fresh_count) return;
  uint own[own_particles];
  Spawn spawns[own_particles];
  [[unroll]] for (uint n = 0u; n < own_particles; ++n) {
    uint i = first + n * group_size;
    own[n] = i < source.fresh_count ? i : first;
    spawns[n] = fresh[own[n]];
  }
  [[unroll]] for (uint n = 0u; n < own_particles; ++n)
    ring[place_in_ring(source, own[n])] = spawns[n];
}

uint interleaved_group() {
  const uint spacing = 64;
  uint rounds = gl_NumWorkGroups.x * gl_NumWorkGroups.y / spacing;
  uint group = list_group();
  return group < rounds * spacing ? group % spacing * rounds + group / spacing : group;
}

void main() {
  uint group = interleaved_group();
  keep_fresh(first_own_particle(group));
  bin_particles(group);
}
