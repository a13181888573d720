// For each bin, the numbers of the particles whose streaks touch it. Needs LIST_ACCESS.
layout(binding = 3) buffer Counts {
  layout(offset = 4) bool has_overflowed;  // in any frame so far
  uint counts[];                           // of the bins' lists; all 0 between frames
};

layout(binding = 2) restrict LIST_ACCESS buffer Lists {
  // For the draw, whose push constants are full. It reads all but the colour only under a shelter.
  vec3 colour;
  vec3 listed_right;
  float listed_radius;
  vec3 listed_up;
  float listed_length;
  layout(offset = 64) uint lists[];
};

// The lists serve one strip of the frame, which is nearly always all of it.
VIEW_AND_SOURCE(strip);
uint list_capacity() { return (strip & 0x1fffu) * 8u; }
int first_bin_row() { return int(strip >> 13 & 0x1ffu); }
int bin_rows() { return int(strip >> 22); }

// Atomic adds to one line of the cache take turns, so the counts lie apart.
const uint count_spacing = 8;
