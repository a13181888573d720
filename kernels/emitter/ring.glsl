// The emitter's particles, once this frame's new spawns are in the ring.
#include "emitter/spawn.glsl"

layout(binding = 0) readonly buffer Ring { Spawn ring[]; };

Particle nearest_copy(Source source, uint i) { return fallen(source, ring[i]); }

Particle copy_in_slot(Source source, uint i, uint slot) { return nearest_copy(source, i); }
