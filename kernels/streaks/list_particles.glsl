// Lists, for each bin, the particles that touch it. Needs what spans.glsl needs, and listed_as(): the number
// by which the draw finds a particle.
// It waits on its atomics, so on an H100 an index that culls whole cells gains at most 2 %.
#define LIST_ACCESS writeonly
#include "streaks/lists.glsl"
#include "streaks/spans.glsl"

// A streak and its box of bins. It touches bin (x, y) of the box if slope . (x, y) + offset is within 1 of 0.
struct Span {
  float slope_x;
  float slope_y;
  float offset;
  uint box;  // its first bin's index, and above that its width
  uint particle;
};
const uint index_bits = 20;

shared Span spans[most_spans];

void add_span(uint particle) {
  Streak streak;
  if (!project(view, nearest_copy(source, particle), streak)) return;
  ivec4 box = box_of(view, streak);
  box.y = max(box.y, first_bin_row() * bin_size.y);
  box.w = min(box.w, (first_bin_row() + bin_rows()) * bin_size.y - 1);
  if (box.z < box.x || box.w < box.y) return;
  ivec2 first = box.xy >> bin_bits;
  ivec2 bins = (box.zw >> bin_bits) - first + 1;
  vec2 normal = across(heading_of(streak));
  normal /= streak.radius + dot(abs(normal), 0.5 * vec2(bin_size - 1));
  vec2 slope = normal * vec2(bin_size);
  spans[take_place(bins)] =
      Span(slope.x, slope.y, dot(normal, (vec2(first) + 0.5) * vec2(bin_size) - streak.start),
           bin_index(view.size, first - ivec2(0, first_bin_row())) | bins.x << index_bits,
           listed_as(source, particle));
}

// An entry is written one bin late, so that the search for the next runs while its count is on its way.
uint pending_list;
uint pending_place = ~0u;
uint pending_particle;

void write_pending() {
  if (pending_place < list_capacity())
    lists[pending_list * list_capacity() + pending_place] = pending_particle;
}

void list_in_bin(uint place, uint within_box) {
  Span span = spans[place];
  uint columns = span.box >> index_bits;
  uint row = uint((float(within_box) + 0.5) / float(columns));
  ivec2 bin = ivec2(within_box - row * columns, row);
  if (abs(dot(vec2(span.slope_x, span.slope_y), vec2(bin)) + span.offset) > 1.0) return;
  write_pending();
  pending_list = span.box % (1u << index_bits) + bin_index(view.size, bin);
  pending_place = atomicAdd(counts[pending_list * count_spacing], 1u);
  pending_particle = span.particle;
}

void list_particles(uint group) {
  // Listing needs neither the depth nor the opacity, so the host puts the colour in their place.
  if (first_own_particle(group) == 0u) {
    colour = vec3(depth_line, full_opacity);
    listed_right = row_right;
    listed_radius = focal_radius;
    listed_up = row_up;
    listed_length = full_length;
  }
  bin_particles(group);
  write_pending();
}
