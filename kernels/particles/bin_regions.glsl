// Bins the particles of the regions.
#include "particles/regions.glsl"

Particle own_nearest_copy(Source source, uint i) { return nearest_copy(source, i); }

#include "streaks/draw_bin.glsl"

void main() { bin_particles(list_group()); }
