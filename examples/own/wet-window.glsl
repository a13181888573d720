// Rain on a fogged window, written as for Shadertoy. The fog is a high mip level of the frame, and each drop
// is a small lens that shows a low one.

const float FOG_LEVEL = 4.5;  // at 1080 rows

vec3 random3(vec2 cell) {
  uvec3 v = uvec3(ivec3(cell, 7)) * 1664525u + 1013904223u;
  for (int turn = 0; turn < 2; ++turn) {
    v += v.yzx * v.zxy;
    v ^= v >> 16u;
  }
  return vec3(v >> 8u) / 16777216.0;
}

// x and y bend the view, and z is how clear the glass is.
vec3 drop(vec2 from_middle, float radius) {
  vec2 across = from_middle / max(radius, 1e-5);
  float inside = 1.0 - smoothstep(0.8, 1.0, length(across));
  return inside * vec3(-across * radius * 5.0, 1.0);
}

// Each cell grows a bead, which dries up again.
vec3 beads(vec2 place, float size) {
  vec2 cell = floor(place / size);
  vec3 luck = random3(cell);
  float age = fract(luck.z * 13.0 + 0.05 * iTime);
  vec2 middle = (cell + 0.3 + 0.4 * luck.xy) * size;
  return drop(place - middle, size * 0.3 * luck.z * smoothstep(0.0, 0.05, age) * (1.0 - age * age));
}

// Each lane has a drop that runs down by fits, and wipes a trail which fogs over again.
vec3 runners(vec2 place, float width) {
  float lane = floor(place.x / width);
  vec3 luck = random3(vec2(lane, floor(1.0 / width)));
  float run = luck.x * 9.0 + iTime * (0.05 + 0.1 * luck.y);
  run += 0.012 * sin(run * 60.0);
  float height = 1.2 - 1.9 * fract(run);
  float path = (lane + 0.5 + 0.1 * sin(place.y * 17.0 + lane) + 0.04 * sin(place.y * 53.0)) * width;
  vec2 from_head = vec2(place.x - path, place.y - height);
  float radius = width * (0.15 + 0.12 * luck.z);
  vec3 head = drop(from_head * vec2(1.0, from_head.y > 0.0 ? 0.6 : 1.0), radius);
  float fresh = step(0.0, from_head.y) * (1.0 - smoothstep(0.0, 0.5, from_head.y));
  float trail = fresh * (1.0 - smoothstep(0.4, 0.8, abs(from_head.x) / radius));
  return vec3(head.xy, max(head.z, 0.8 * trail));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 place = fragCoord / iResolution.y;
  vec3 running = runners(place, 0.13) + runners(place, 0.083);
  vec3 water = running + (1.0 - min(running.z, 1.0)) * (beads(place, 0.05) + beads(place, 0.021));
  float fog = max(FOG_LEVEL + log2(iResolution.y / 1080.0), 0.0);
  float level = fog * (1.0 - 0.85 * min(water.z, 1.0));
  vec2 seen = (fragCoord + water.xy * iResolution.y) / iResolution.xy;
  fragColor = vec4(textureLod(iChannel0, seen, level).rgb, 1.0);
}
