// Sums a bin's streaks in shared memory, a batch at a time. Fast because a streak that the bin's depth hides
// is dropped, and one in front of all of it reads no depth; the others are cut into pieces of equal height,
// which keep all lanes busy; and a row visits only the pixels near the streak's line. Needs `corner`,
// `group_size` and `batch`.
#include "streaks/bin_depth.glsl"

// Short pieces waste fewer rows, but their list takes the shared memory that small groups cannot spare.
const uint piece_rows = group_size > 128u ? 4u : 8u;

// A row is drawn three pixels at a time, and may run into the padding.
const int row_stride = bin_size.x + 2;
shared uint sums[bin_size.y * row_stride];

// A batch's streaks. One covers what lies within 1 of its line, measured in its radii.
shared vec4 bands[batch];  // in pixels, its middle in the first row, its slope and half its width; its weight
shared vec4
    ends[batch];  // in radii, the first pixel from its middle, a pixel down and half its length; its z

shared uint pieces[batch * bin_size.y / piece_rows];  // its streak, above that its first row, and `dimmed`
shared uint pieces_so_far;
const uint dimmed = 1u << 31;

const vec2 no_rows = vec2(0.0, -1.0);

uint pieces_drawn = 0u;

int place_of(ivec2 local) { return local.y * row_stride + local.x; }

float not_zero(float x) { return abs(x) > 1e-9 ? x : 1e-9; }

// Puts the streak in this lane's place. Returns the first and the last row that it may touch.
vec2 keep_streak(Streak streak) {
  vec2 axis = heading_of(streak) / streak.radius;
  axis.y = not_zero(axis.y);
  vec2 from_start = vec2(corner) + 0.5 - streak.start;
  float slope = axis.x / axis.y;
  float middle = from_start.y * slope - from_start.x;
  float half_width = 1.0 / abs(axis.y);
  float half_length = 0.5 * length(streak.along) / streak.radius;
  bands[gl_LocalInvocationIndex] = vec4(middle, slope, half_width, streak.weight);
  ends[gl_LocalInvocationIndex] = vec4(dot(axis, from_start) - half_length, axis.y, half_length, streak.z);
  // A slanted streak passes through the bin's columns in only some of the rows.
  const float half_bin = 0.5 * (bin_size.x - 1);
  float crossing = (half_bin - middle) / not_zero(slope);
  float reach = (half_bin + half_width) / abs(not_zero(slope));
  float low = max(min(streak.along.y, 0.0) - streak.radius - from_start.y, crossing - reach);
  float high = min(max(streak.along.y, 0.0) + streak.radius - from_start.y, crossing + reach);
  return vec2(ceil(max(low, 0.0)), min(high, bin_size.y - 1));
}

void cut_into_pieces(vec2 rows) {
  if (rows.x > rows.y) return;
  float z = ends[gl_LocalInvocationIndex].w;
  vec2 scene = depth_range();
  if (z >= scene.y) return;
  uint count = uint((rows.y - rows.x) * (1.0 / piece_rows)) + 1u;
  // The rows that this adds get nothing, and lie within the bin.
  uint first_row = min(uint(rows.x), bin_size.y - count * piece_rows);
  uint piece = gl_LocalInvocationIndex | first_row << 16 | (z + 0.25 > scene.x ? dimmed : 0u);
  uint next = atomicAdd(pieces_so_far, count) - pieces_drawn;
  [[unroll]] for (uint n = 0u; n < bin_size.y / piece_rows; ++n) {
    if (n < count) pieces[next + n] = piece + (n * piece_rows << 16);
  }
}

// A streak adds at most 2^20, and whoever finds a sum this large cuts it back, so none can wrap.
void add_three(int place, uvec3 amounts) {
  uint before = 0u;
  [[unroll]] for (int n = 0; n < 3; ++n)
    before |= atomicAdd(sums[place + n], amounts[n]);
  [[dont_flatten]] if (before >= 1u << 30) {
    [[unroll]] for (int n = 0; n < 3; ++n)
      atomicMin(sums[place + n], saturated);
  }
}

void draw_row(uint piece, uint row_in_piece) {
  uint row = (piece >> 16 & 0xffu) + row_in_piece;
  vec4 band = bands[piece & 0xffffu];
  vec4 end = ends[piece & 0xffffu];
  float middle = band.x + band.y * float(row);
  float column = clamp(ceil(middle - band.z), 0.0, bin_size.x - 1);
  float last = min(middle + band.z, bin_size.x - 1);
  vec2 step_right = vec2(band.y * end.y, end.y);
  // A thin streak covers two or three pixels of a row, whose depths are then on their way together.
  [[dont_unroll]] do {
    ivec2 local = ivec2(column, row);
    vec2 at = vec2(end.x + end.y * float(row) + step_right.x * column, step_right.y * (column - middle));
    vec3 covers;
    [[unroll]] for (int n = 0; n < 3; ++n, at += step_right)
      covers[n] = sat(1.0 - length(vec2(sat(abs(at.x) - end.z), at.y)));
    [[dont_flatten]] if (piece >= dimmed) {
      [[unroll]] for (int n = 0; n < 3; ++n)
        covers[n] *= share_in_front(corner + local + ivec2(n, 0), end.w);
    }
    add_three(place_of(local), uvec3(covers * band.w + 0.5));
    column += 3.0;
  } while (column <= last);
}

// `rows` are those of this lane's streak.
void draw_batch(vec2 rows) {
  uint lane = gl_LocalInvocationIndex;
  cut_into_pieces(rows);
  barrier();
  uint count = pieces_so_far - pieces_drawn;
  pieces_drawn += count;
  [[dont_unroll]] for (uint n = lane / piece_rows; n < count; n += group_size / piece_rows)
    draw_row(pieces[n], lane % piece_rows);
  barrier();
}

// A sum of 0 leaves the texel as it is, though exp(0) need not be exactly 1.
vec4 behind_sum(vec4 texel, vec3 tint, ivec2 local) {
  float sum = float(sums[place_of(local)]);
  return vec4(blend(texel.rgb, tint, min(sat(1.0 - exp(sum * (-1.0 / sum_unit))), sum)), texel.a);
}
