// Draws one bin's strokes and lays them over the frame. Fast because the sums live in shared memory, so no
// full-size sum is cleared or read; a stroke's rows are shared among lanes; and each row visits only the
// pixels near the stroke's line.
// Needs the push constants and `vec4 four_depths(ivec2 corner)`: textureGather()'s square around that
// corner of four pixels, as stored.
#include "streaks/counts.glsl"
#include "streaks/streak.glsl"
#include "strokes/stroke.glsl"

// A tile is a bin.
const ivec2 patches = ivec2(2, 2);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"

layout(binding = 0) uniform sampler2D frame;
layout(binding = 2, r32ui) uniform uimage2D spilled_sums;  // all 0 between frames
layout(binding = 4) restrict readonly buffer Lists { Stroke lists[]; };
layout(binding = 5) uniform writeonly image2D target;

const uint stroke_lanes = 8;
const uint strokes_at_once = group_size / stroke_lanes;

// The padding spreads a column over the banks.
const int row_stride = bin_size.x + 1;
shared uint sums[bin_size.y * row_stride];
shared float depths[bin_size.y * row_stride];

int place_of(ivec2 local) { return local.y * row_stride + local.x; }

float density_at(ivec2 local) { return float(min(sums[place_of(local)], saturated)) / sum_unit; }

void draw(Stroke stroke, uint lane) {
  vec2 axis = stroke.place.xy;
  vec2 step_right = vec2(axis.x, across(axis).x);
  vec2 step_down = vec2(axis.y, across(axis).y);
  float half_length = stroke.look.x;
  float weight = stroke.look.y;
  float z = stroke.look.z;
  uvec4 box = unpack_box(stroke.look.w);
  float columns_per_radius = 1.0 / (abs(step_right.y) > 1e-9 ? step_right.y : 1e-9);
  vec2 columns = vec2(box.x, box.z - 1u);
  [[dont_unroll]] for (uint row = box.y + lane; row < box.w; row += stroke_lanes) {
    vec2 row_start = stroke.place.zw + step_down * float(row);
    float middle = -row_start.y * columns_per_radius;
    float column = max(ceil(middle - abs(columns_per_radius)), columns.x);
    float last = min(middle + abs(columns_per_radius), columns.y);
    [[dont_unroll]] for (int place = place_of(ivec2(column, row)); column <= last; ++column, ++place) {
      vec2 at = row_start + step_right * column;
      float cover =
          sat(1.0 - length(vec2(sat(abs(at.x) - half_length), at.y))) * sat((depths[place] - z) * 4.0);
      atomicAdd(sums[place], uint(cover * weight + 0.5));
    }
  }
}

void load_depths(ivec2 corner) {
  const uvec2 squares = uvec2(bin_size / 2);
  [[unroll]] for (uint start = 0u; start < squares.x * squares.y; start += group_size) {
    uint square = start + gl_LocalInvocationIndex;
    ivec2 local = 2 * ivec2(square % squares.x, square / squares.x);
    vec4 four = IN_METRES(four_depths(corner + local + 1));
    depths[place_of(local)] = four.w;
    depths[place_of(local) + 1] = four.z;
    depths[place_of(local) + row_stride] = four.x;
    depths[place_of(local) + row_stride + 1] = four.y;
  }
}

void main() {
  ivec2 bin = tile_of_group(false);
  ivec2 corner = bin * bin_size;
  ivec2 first = first_in_tile();
  uint lane = gl_LocalInvocationIndex;
  uint index = bin_index(size, bin);
  uint count = counts[index];
  uint next = lane / stroke_lanes;
  Stroke stroke;
  if (!few_registers) {
    stroke = lists[index * capacity + min(next, capacity - 1u)];
    fetch_texels(frame, corner + first, size);
  }
  load_depths(corner);
  EACH_OWN_PIXEL(n) { sums[place_of(first + step_to(n))] = 0u; }
  barrier();

  if (count > capacity) {
    [[dont_unroll]] for (int n = 0; n < own_pixels; ++n) {
      ivec2 local = first + step_to(n);
      if (within(corner + local, size))
        sums[place_of(local)] = imageAtomicExchange(spilled_sums, corner + local, 0u);
    }
  } else if (few_registers) {
    for (; next < count; next += strokes_at_once) draw(lists[index * capacity + next], lane % stroke_lanes);
  } else {
    while (next < count) {
      draw(stroke, lane % stroke_lanes);
      next += strokes_at_once;
      if (next < count) stroke = lists[index * capacity + next];
    }
  }
  barrier();

  if (lane == 0u) counts[index] = 0u;
  if (lane == 0u && index == 0u) spilling = false;
  if (few_registers) {
    EACH_PIXEL_IN_TURN(n, corner + first) {
      ivec2 local = first + step_to(n);
      imageStore(target, corner + local,
                 encoded(veiled(texelFetch(frame, corner + local, 0), colour, density_at(local))));
    }
    return;
  }
  EACH_TEXEL(texels[n] = veiled(texels[n], colour, density_at(first + step_to(n))));
  store_texels(target, corner + first, size);
}
