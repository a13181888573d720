// pcg4d. Float hashes differ between GPUs.
uvec4 hash(uvec4 v) {
  v = v * 1664525u + 1013904223u;
  for (int turn = 0; turn < 2; ++turn) {
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    if (turn == 0) v ^= v >> 16u;
  }
  return v;
}

float unit(uint word) { return float(word >> 8u) / 16777216.0; }
