// The particles of the regions, for binning.
#include "particles/regions.glsl"

Particle own_nearest_copy(Source source, uint i) { return nearest_copy(source, i); }

uint listed_as(Source source, uint i) { return i; }
