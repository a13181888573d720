// A streak as one bin's list holds it. Lengths are in the streak's radii, so it covers what lies within 1.
struct Stroke {
  vec4 place;  // xy: how far along it a pixel right and a pixel down lead. zw: the bin's first pixel from its
               // middle, along and across
  vec4 look;   // half its length, its weight, its z, and its box: see pack_box()
};

// The first column and row in the bin, then the ends, as a whole number that a float holds exactly.
float pack_box(ivec4 box) { return float(box.x | (box.y << 6) | (box.z << 12) | (box.w << 18)); }
uvec4 unpack_box(float box) { return (uvec4(uint(box)) >> uvec4(0, 6, 12, 18)) & 63u; }
