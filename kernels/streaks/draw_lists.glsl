// Draws one bin's list and lays it over the frame. Fast because the sums live in shared memory, so no
// full-size sum is cleared or read, and because many groups run at once. On an H100 twelve fit a processor,
// but only up to 4 KiB of shared memory and 40 registers. That sets the size of a batch, and is why the
// pixels are fetched last. Where bins are few and full, the host makes groups and batches larger instead.
// On that card these are slower: bins of 32 x 32, shared depths, groups of 32 or 64, projecting several
// batches at once, several rows for a lane, and a loop of their own for the rows between a streak's ends.
#define LIST_ACCESS readonly
#include "streaks/lists.glsl"

// A tile is a bin.
#include "common/tile.glsl"

layout(binding = 4) uniform sampler2D frame;
layout(binding = 5) uniform writeonly image2D target;

IN_PLACE(in_place);

layout(constant_id = 116) const bool long_batches = false;

const uint batch = group_size / 8u * (long_batches ? 3u : 2u);
ivec2 corner;

#include "streaks/bin_sums.glsl"
#ifdef WITH_COPIES
#include "streaks/bin_copies.glsl"
#else
#include "streaks/bin_pixels.glsl"
#endif

// The push constants are full, so the shelter's take the place of some that the listing has passed on.
void trade_for_roofs() {
#ifdef SHELTER_GLSL
  if (!sheltered) return;
  roofs = Roofs(row_right.xy, row_up.xy, vec2(row_right.z, row_up.z), vec2(focal_radius, full_length));
  view.rows = mat3(listed_right, listed_up, row_forward);
  view.radius = listed_radius;
  view.streak_length = listed_length;
#endif
}

vec2 take_streak(uint particle) {
  if (few_registers) trade_for_roofs();  // holding them from the start would spill
  // Not project(): its undefined streak makes a Raspberry Pi spill, and its branch delays the shelter.
  Particle copy = nearest_copy(source, particle);
  float fade = fade_of(view, copy);
  Streak streak = streak_of(view, copy, fade);
  vec2 rows = keep_streak(streak);
  return fade > 0.0 && streak.weight > 0.0 ? rows : no_rows;
}

void draw_list(uint list, uint listed, uint first_entry) {
  uint lane = gl_LocalInvocationIndex;
  // One pixel of each square brings the whole bin into the cache, and takes one register.
  float touched = texelFetch(frame, min(corner + own_square(), view.size - 1), 0).r;
  vec4 depths = gather_depths(corner + own_square());
  if (lane == 0u) {
    pieces_so_far = 0u;
    clear_depth_range();
  }
  EACH_OWN_PIXEL(n) { sums[place_of(first_in_tile() + step_to(n))] = 0u; }
  barrier();
  bool overflowed = listed > list_capacity();  // so all particles are tried in place of the list
  uint count = overflowed ? source.count : listed;
  // By now every lane has read the count.
  if (lane == 0u) counts[list * count_spacing] = 0u;
  if (lane == 0u && overflowed) has_overflowed = true;
  vec2 rows = lane < min(count, batch) ? take_streak(overflowed ? lane : first_entry) : no_rows;
  widen_depth_range(depths, touched);
  barrier();
  [[dont_unroll]] for (uint start = batch; start < count; start += batch) {
    uint place = start + lane;
    bool has_entry = lane < batch && place < count;
    uint entry = has_entry && !overflowed ? lists[list * list_capacity() + place] : place;
    draw_batch(rows);
    rows = has_entry ? take_streak(entry) : no_rows;
  }
  draw_batch(rows);
}

void main() {
  ivec2 bin = tile_in_bands(false, bin_size);
  corner = (bin + ivec2(0, first_bin_row())) * bin_size;
  uint lane = gl_LocalInvocationIndex;
  uint list = bin_index(view.size, bin);
  if (!few_registers) trade_for_roofs();
  uint listed = counts[list * count_spacing];
  // Read before the count has arrived, and so perhaps in vain.
  uint first_entry = lane < min(batch, list_capacity()) ? lists[list * list_capacity() + lane] : 0u;
  if (listed == 0u) {
    finish_bin(false);
    return;
  }
  draw_list(list, listed, first_entry);
  finish_bin(true);
}
