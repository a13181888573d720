// Adds a streak to the full-size sums, pixel by pixel. Needs `view`.
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2, r32ui) uniform uimage2D sums;

// An image of one texel stands for a scene that hides nothing.
float depth_at(ivec2 pixel) {
  return in_metres(texelFetch(depth, min(pixel, textureSize(depth, 0) - 1), 0), depth_line).r;
}

// Any place along a streak of no length is as good as another.
float per_square_length(vec2 along) { return 1.0 / max(dot(along, along), 1e-12); }

// Draws one of a streak's `shares`: every so many of its pixels.
void scatter(Streak streak, uint share, uint shares) {
  ivec4 box = box_of(view, streak);
  uvec2 extent = uvec2(max(box.zw - box.xy + 1, 0));
  // A slanted streak fills little of its box, so only a band that follows it is visited.
  bool upright = abs(streak.along.y) > max(abs(streak.along.x), 1.0);
  float slope = upright ? streak.along.x / streak.along.y : 0.0;
  float half_band = streak.radius * sqrt(1.0 + slope * slope) + 1.0;
  uint band = upright ? min(uint(2.0 * half_band) + 1u, extent.x) : extent.x;
  for (uint n = share; n < band * extent.y; n += shares) {
    int y = box.y + int(n / band);
    float middle = streak.start.x + slope * (float(y) + 0.5 - streak.start.y);
    ivec2 pixel = ivec2(clamp(int(middle - half_band), box.x, box.z + 1 - int(band)) + int(n % band), y);
    vec2 from_start = vec2(pixel) + 0.5 - streak.start;
    vec2 nearest = streak.along * sat(dot(from_start, streak.along) * per_square_length(streak.along));
    float cover = sat(1.0 - distance(from_start, nearest) / streak.radius);
    if (cover == 0.0) continue;
    uint add = uint(cover * streak.weight * sat((depth_at(pixel) - streak.z) / 0.25) + 0.5);
    // Whoever makes the sum wrap saturates it afterwards, so the last wrap is always mended.
    if (add > 0u && imageAtomicAdd(sums, pixel, add) > ~add) imageAtomicMax(sums, pixel, saturated);
  }
}
