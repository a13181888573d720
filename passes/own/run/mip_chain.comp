#version 450
#extension GL_EXT_control_flow_attributes : require
// Up to four levels of a mip chain in one dispatch, since a level that is small costs only its launch.
// A group makes 2 x 2 texels of the fourth, and keeps what they come from in shared memory. Where a side is
// odd a texel covers parts of three, so a group also makes a row or column that its neighbour stores.

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D level_1;
layout(binding = 2, rgba16f) uniform writeonly image2D level_2;
layout(binding = 3, rgba16f) uniform writeonly image2D level_3;
layout(binding = 4, rgba16f) uniform writeonly image2D level_4;
layout(push_constant) uniform Push {
  int levels;  // 0 copies the source into the first image
  bool srgb;
};

const int widths[5] = int[](0, 23, 11, 5, 2);  // of a group's part of each level, at most
const int starts[5] = int[](0, 0, 529, 650, 675);
shared vec4 made[675];

void store(int level, ivec2 at, vec4 texel) {
  if (srgb) {
    vec3 light = clamp(texel.rgb, 0.0, 1.0);
    vec3 curved = mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light,
                      lessThanEqual(light, vec3(0.0031308)));
    texel.rgb = roundEven(255.0 * curved) / 255.0;
  }
  if (level == 1) imageStore(level_1, at, texel);
  if (level == 2) imageStore(level_2, at, texel);
  if (level == 3) imageStore(level_3, at, texel);
  if (level == 4) imageStore(level_4, at, texel);
}

ivec2 size_of(int level) { return max(textureSize(source, 0) >> level, 1); }
ivec2 first_of(int level) { return ivec2(gl_WorkGroupID.xy) * (32 >> level); }

vec4 texel_of(int level, ivec2 at) {
  if (level == 0) return texelFetch(source, at, 0);
  ivec2 within = at - first_of(level);
  return made[starts[level] + within.y * widths[level] + within.x];
}

// The shares that texel i takes of texels 2i, 2i + 1 and 2i + 2 of a side.
vec3 shares(int i, int side) {
  if (side == 1) return vec3(1, 0, 0);
  return (side & 1) == 0 ? vec3(0.5, 0.5, 0) : vec3(side / 2 - i, side / 2, i + 1) / float(side);
}

vec4 average(int below, ivec2 at) {
  ivec2 size = size_of(below);
  if (((size.x | size.y) & 1) == 0) {
    return 0.25 * (texel_of(below, 2 * at) + texel_of(below, 2 * at + ivec2(1, 0)) +
                   texel_of(below, 2 * at + ivec2(0, 1)) + texel_of(below, 2 * at + 1));
  }
  vec3 across = shares(at.x, size.x), down = shares(at.y, size.y);
  // All nine are fetched, so that none waits for another. One without a share may be infinite.
  ivec2 last = 2 * at + ivec2(across.z > 0.0 ? 2 : min(size.x - 1, 1), down.z > 0.0 ? 2 : min(size.y - 1, 1));
  vec4 sum = vec4(0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    vec4 texel = texel_of(below, min(2 * at + ivec2(i % 3, i / 3), last));
    float share = across[i % 3] * down[i / 3];
    sum += share > 0.0 ? share * texel : vec4(0);
  }
  return sum;
}

// The group makes the texels before `end`.
void make(int level, ivec2 end) {
  ivec2 first = first_of(level);
  bvec2 last = equal(gl_WorkGroupID.xy + 1u, gl_NumWorkGroups.xy);
  ivec2 stored_end = min(end, first + (32 >> level) + 64 * ivec2(last));
  for (int y = first.y + int(gl_LocalInvocationID.y); y < end.y; y += 8) {
    for (int x = first.x + int(gl_LocalInvocationID.x); x < end.x; x += 16) {
      vec4 texel = average(level - 1, ivec2(x, y));
      if (level < 4) made[starts[level] + (y - first.y) * widths[level] + x - first.x] = texel;
      if (x < stored_end.x && y < stored_end.y) store(level, ivec2(x, y), texel);
    }
  }
  barrier();
}

ivec2 end_below(int level, ivec2 end) { return min(2 * end + (size_of(level - 1) & 1), size_of(level - 1)); }

void main() {
  if (levels == 0) {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, size_of(0)))) store(1, at, texel_of(0, at));
    return;
  }
  ivec2 end_4 = min(first_of(4) + 2, size_of(4)), end_3 = end_below(4, end_4), end_2 = end_below(3, end_3);
  make(1, end_below(2, end_2));
  if (levels > 1) make(2, end_2);
  if (levels > 2) make(3, end_3);
  if (levels > 3) make(4, end_4);
}
