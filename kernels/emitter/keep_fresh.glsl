// Moves this frame's new spawns from host memory into the ring, while the particles are binned. Fast
// because those get groups of their own, which have little to draw and wait for the bus while the others
// work; and because groups that run together are of all ages, so that neither the bus nor any bin is crowded.

// Past the end it repeats its first spawn, since a branch would make its loads wait for each other.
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

// Returns the group, whose particles are then to be binned.
uint keep_fresh_of_group() {
  uint group = interleaved_group();
  keep_fresh(first_own_particle(group));
  return group;
}
