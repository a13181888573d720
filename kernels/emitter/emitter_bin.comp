#version 450
// Bins the emitter's particles, and moves this frame's new spawns from host memory into the ring. Fast because
// it takes the youngest first: their groups have little to draw, and wait for the bus while the others work.
#include "common/common.glsl"
#include "particles/streak.glsl"
#include "emitter/spawn.glsl"

layout(binding = 0) buffer Ring { Spawn ring[]; };
layout(binding = 1) readonly buffer Fresh { Spawn fresh[]; };

// Here `i` counts from the youngest particle.
uint place_in_ring(Source source, uint i) {
  uint place = source.first_fresh + i;
  return place < source.count ? place : place - source.count;
}

// An invocation sees its own stores, so it needs no branch, which would make its loads wait for each other.
Particle own_nearest_copy(Source source, uint i) { return fallen(source, ring[place_in_ring(source, i)]); }

Particle nearest_copy(Source source, uint i) {
  return i < source.fresh_count ? fallen(source, fresh[i]) : own_nearest_copy(source, i);
}

#include "particles/draw_bin.glsl"

void keep_fresh() {
  uint first = first_own_particle();
  if (first >= source.fresh_count) return;
  Spawn own[own_particles];
  [[unroll]] for (uint n = 0u; n < own_particles; ++n)
    own[n] = fresh[min(first + n * group_size, source.fresh_count - 1u)];
  [[unroll]] for (uint n = 0u; n < own_particles; ++n) {
    uint i = first + n * group_size;
    if (i < source.fresh_count) ring[place_in_ring(source, i)] = own[n];
  }
}

void main() {
  keep_fresh();
  bin_particles();
}
