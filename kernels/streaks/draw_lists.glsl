// Draws one bin's list and lays it over the frame. Fast because the sums live in shared memory, so no
// full-size sum is cleared or read; a streak that the bin's depth hides is dropped, and one in front of all
// of it reads no depth; the others are cut into pieces of equal height, which keep all lanes busy; and a row
// visits only the pixels near the streak's line.
// Shared memory decides how many groups run at once, and so sets the size of a batch.
// On an H100, bins of 32 x 32 lose up to 14 % in heavy rain, shared depths 5 %, and batches of 128 29 %.
#define LIST_ACCESS readonly
#include "streaks/lists.glsl"
#include "streaks/bin_depth.glsl"

// A tile is a bin.
#define WIDE_PATCHES
const ivec2 patches = ivec2(1, 4);
const ivec2 runs = ivec2(2, 2);
#include "common/tile.glsl"

layout(binding = 4) uniform sampler2D frame;
layout(binding = 5) uniform writeonly image2D target;

IN_PLACE(in_place);

const uint batch = 64;
const uint piece_rows = 8;

// The padding spreads a column over the banks.
const int row_stride = bin_size.x + 1;
shared uint sums[bin_size.y * row_stride];

// A batch's streaks. Lengths are in a streak's radii, so it covers what lies within 1.
shared vec4 places[batch];  // how far along it a pixel right and a pixel down lead; and the bin's first pixel
                            // from its middle, along and across
shared uvec4 looks[batch];  // half its length, its weight and its z; and its first and last column, as halves

// A byte each: its streak, its first row, the end of its streak's rows, and whether the depth may dim it.
shared uint pieces[batch * bin_size.y / piece_rows];
shared uint pieces_so_far;

ivec2 corner;
uint pieces_drawn = 0u;

int place_of(ivec2 local) { return local.y * row_stride + local.x; }

float density_at(ivec2 local) { return float(min(sums[place_of(local)], saturated)) / sum_unit; }

float inverse_or_huge(float x) { return 1.0 / (abs(x) > 1e-9 ? x : 1e-9); }

// Puts the particle's streak in this lane's place. Returns the first row that it touches, and the end.
ivec2 take_streak(uint particle) {
  // Not project(): its undefined streak makes a Raspberry Pi spill.
  Particle copy = nearest_copy(source, particle);
  float fade = fade_of(view, copy);
  if (fade <= 0.0) return ivec2(0);
  Streak streak = streak_of(view, copy, fade);
  vec2 axis = heading_of(streak) / streak.radius;
  vec2 normal = across(axis);
  vec2 from_start = vec2(corner) + 0.5 - streak.start;
  float half_length = 0.5 * length(streak.along) / streak.radius;
  float aside = dot(normal, from_start);
  vec2 low = max(min(streak.along, 0.0) - streak.radius - from_start, 0.0);
  vec2 high = min(max(streak.along, 0.0) + streak.radius - from_start, vec2(bin_size - 1));
  // A slanted streak passes through these columns in only some of the rows.
  float rows_per_radius = inverse_or_huge(normal.y);
  float middle = -(aside + normal.x * 0.5 * (low.x + high.x)) * rows_per_radius;
  float reach = (1.0 + abs(normal.x) * 0.5 * (high.x - low.x)) * abs(rows_per_radius);
  low.y = max(low.y, middle - reach);
  high.y = min(high.y, middle + reach);
  if (low.x > high.x || low.y > high.y) return ivec2(0);
  places[gl_LocalInvocationIndex] = vec4(axis, dot(axis, from_start) - half_length, aside);
  looks[gl_LocalInvocationIndex] = uvec4(floatBitsToUint(vec3(half_length, streak.weight, streak.z)),
                                         packHalf2x16(vec2(ceil(low.x), floor(high.x))));
  return ivec2(ceil(low.y), high.y + 1.0);
}

void cut_into_pieces(uvec2 rows) {
  if (rows.x >= rows.y) return;
  float z = uintBitsToFloat(looks[gl_LocalInvocationIndex].z);
  if (all_hides(z)) return;
  uint streak = gl_LocalInvocationIndex | rows.y << 16 | uint(any_dims(z)) << 24;
  uint next = atomicAdd(pieces_so_far, (rows.y - rows.x + piece_rows - 1u) / piece_rows) - pieces_drawn;
  [[dont_unroll]] for (uint row = rows.x; row < rows.y; row += piece_rows)
    pieces[next++] = streak | row << 8;
}

void draw_row(uint piece, uint row_in_piece) {
  uint row = (piece >> 8 & 0xffu) + row_in_piece;
  if (row >= (piece >> 16 & 0xffu)) return;
  vec4 place = places[piece & 0xffu];
  uvec4 words = looks[piece & 0xffu];
  vec3 look = uintBitsToFloat(words.xyz);
  vec2 columns = unpackHalf2x16(words.w);
  vec2 step_right = vec2(place.x, across(place.xy).x);
  vec2 row_start = place.zw + vec2(place.y, across(place.xy).y) * float(row);
  float columns_per_radius = inverse_or_huge(step_right.y);
  float middle = -row_start.y * columns_per_radius;
  float column = max(ceil(middle - abs(columns_per_radius)), columns.x);
  float last = min(middle + abs(columns_per_radius), columns.y);
  // A thin streak covers two or three pixels of a row, whose depths are then on their way together.
  [[dont_unroll]] for (; column <= last; column += 3.0) {
    ivec2 local = ivec2(column, row);
    vec3 weights = look.yyy;
    [[dont_flatten]] if (piece >> 24 != 0u) {
      [[unroll]] for (int n = 0; n < 3; ++n)
        weights[n] *= share_in_front(corner + local + ivec2(n, 0), look.z);
    }
    [[unroll]] for (int n = 0; n < 3; ++n) {
      vec2 at = row_start + step_right * (column + n);
      uint add = uint(sat(1.0 - length(vec2(sat(abs(at.x) - look.x), at.y))) * weights[n] + 0.5);
      if (column + n <= last) atomicAdd(sums[place_of(local) + n], add);
    }
  }
}

// `rows` are those of this lane's streak.
void draw_batch(ivec2 rows) {
  uint lane = gl_LocalInvocationIndex;
  cut_into_pieces(rows);
  barrier();
  uint count = pieces_so_far - pieces_drawn;
  pieces_drawn += count;
  [[dont_unroll]] for (uint n = lane / piece_rows; n < count; n += group_size / piece_rows)
    draw_row(pieces[n], lane % piece_rows);
  barrier();
}

uint list;
uint count;
bool overflowed;  // so all particles are tried in place of the list

bool has_entry(uint start) { return gl_LocalInvocationIndex < min(count - start, batch); }

// This lane's, of the batch that begins at `start`.
uint entry(uint start) {
  uint place = start + gl_LocalInvocationIndex;
  return has_entry(start) && !overflowed ? lists[list * list_capacity() + place] : place;
}

// A streak adds at most 2^20, so a sum cannot wrap before the next time.
void clamp_sums(uint start) {
  if (start % 2048u != 0u) return;
  EACH_OWN_PIXEL(n) { atomicMin(sums[place_of(first_in_tile() + step_to(n))], saturated); }
}

void finish_depth_range(vec4 depths) {
  widen_depth_range(depths);
  barrier();
  // By now every lane has read the count.
  if (gl_LocalInvocationIndex != 0u) return;
  counts[list * count_spacing] = 0u;
  if (overflowed) has_overflowed = true;
}

void draw_in_turn(vec4 depths) {
  finish_depth_range(depths);
  for (uint end = batch; end < count + batch; end += batch) {
    draw_batch(has_entry(end - batch) ? take_streak(entry(end - batch)) : ivec2(0));
    clamp_sums(end);
  }
  ivec2 size = view.size;
  EACH_PIXEL_IN_TURN(n, corner + first_in_tile()) {
    ivec2 local = first_in_tile() + step_to(n);
    if (in_place && density_at(local) == 0.0) continue;
    imageStore(target, corner + local,
               encoded(veiled(texelFetch(frame, corner + local, 0), colour, density_at(local))));
  }
}

// Each read is on its way while something else is computed.
void draw_overlapped(vec4 depths, uint first_entry) {
  ivec2 rows = has_entry(0u) ? take_streak(overflowed ? gl_LocalInvocationIndex : first_entry) : ivec2(0);
  finish_depth_range(depths);
  for (uint start = batch; start < count; start += batch) {
    uint next = entry(start);
    draw_batch(rows);
    clamp_sums(start);
    rows = has_entry(start) ? take_streak(next) : ivec2(0);
  }
  // Only now, since projecting a streak needs these registers.
  ivec2 first = first_in_tile();
  fetch_texels(frame, corner + first, view.size);
  draw_batch(rows);
  vec3 tint = colour;
  EACH_TEXEL(texels[n] = veiled(texels[n], tint, density_at(first + step_to(n))));
  store_texels(target, corner + first, view.size);
}

void main() {
  ivec2 bin = tile_of_group(false);
  corner = (bin + ivec2(0, first_bin_row())) * bin_size;
  uint lane = gl_LocalInvocationIndex;
  list = bin_index(view.size, bin);
  uint listed = counts[list * count_spacing];
  if (in_place && listed == 0u) return;
  // Read before the count has arrived, and so perhaps in vain.
  uint first_entry = lane < min(batch, list_capacity()) ? lists[list * list_capacity() + lane] : 0u;
  vec4 depths = gather_depths(corner);
  if (lane == 0u) {
    pieces_so_far = 0u;
    clear_depth_range();
  }
  EACH_OWN_PIXEL(n) { sums[place_of(first_in_tile() + step_to(n))] = 0u; }
  barrier();
  overflowed = listed > list_capacity();
  count = overflowed ? source.count : listed;
  if (few_registers) {
    draw_in_turn(depths);
  } else {
    draw_overlapped(depths, first_entry);
  }
}
