// Lists, for each bin, the strokes that touch it.
#include "streaks/counts.glsl"
#include "strokes/stroke.glsl"

layout(binding = 2) writeonly buffer Lists { Stroke lists[]; };
VIEW_AND_SOURCE(capacity);
#include "streaks/spans.glsl"

// A streak and the pixels of its box. Of the bins in the box, those near its line are touched.
struct Span {
  vec2 start;
  vec2 axis;
  float half_length;
  float weight;
  float z;
  uint first_pixel;  // x and y, 16 bits each
  uint last_pixel;
};

ivec2 unpack_pixel(uint both) { return ivec2(both & 0xffffu, both >> 16); }

shared Span spans[most_spans];

void add_span(uint particle) {
  Streak streak;
  if (!project(view, nearest_copy(source, particle), streak)) return;
  ivec4 box = box_of(view, streak);
  if (box.z < box.x || box.w < box.y) return;
  ivec2 bins = (box.zw >> bin_bits) - (box.xy >> bin_bits) + 1;
  spans[take_place(bins)] =
      Span(streak.start, heading_of(streak) / streak.radius, 0.5 * length(streak.along) / streak.radius,
           streak.weight, streak.z, box.x | (box.y << 16), box.z | (box.w << 16));
}

void list_in_bin(uint place, uint within_box) {
  Span span = spans[place];
  ivec4 box = ivec4(unpack_pixel(span.first_pixel), unpack_pixel(span.last_pixel));
  uint columns = (box.z >> bin_bits.x) - (box.x >> bin_bits.x) + 1;
  ivec2 bin = (box.xy >> bin_bits) + ivec2(within_box % columns, within_box / columns);
  ivec2 corner = bin * bin_size;
  vec2 from_start = vec2(corner) + 0.5 - span.start;
  vec2 normal = across(span.axis);
  vec2 half_bin = 0.5 * vec2(bin_size - 1);
  if (abs(dot(normal, from_start + half_bin)) > 1.0 + dot(abs(normal), half_bin)) return;

  uint index = bin_index(view.size, bin);
  uint listed = atomicAdd(counts[index], 1u);
  if (listed < capacity) {
    ivec4 part = clamp(box - corner.xyxy + ivec4(0, 0, 1, 1), ivec4(0), bin_size.xyxy);
    lists[index * capacity + listed] =
        Stroke(vec4(span.axis, dot(span.axis, from_start) - span.half_length, dot(normal, from_start)),
               vec4(span.half_length, span.weight, span.z, pack_box(part)));
  } else if (listed == capacity) {
    spilling = true;
    has_spilled = true;
  }
}
