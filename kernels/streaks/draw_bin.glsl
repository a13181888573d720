// Lists, for each bin, the strokes that touch it. Fast because only a particle's nearest copy is tested; the
// few in view are packed together before they are projected; and a group shares out all its streaks' bins
// evenly, so that a long streak holds nobody up.
// The includer gives own_nearest_copy(): nearest_copy() for one of the invocation's own particles. Past the
// end it is asked for its first again, since another invocation may be writing the last.
#include "streaks/counts.glsl"
#include "streaks/stroke.glsl"

const uint own_particles = 4;
const uint group_size = 128;
const uint group_particles = group_size * own_particles;

layout(local_size_x = group_size) in;
FOOTPRINT(group_particles, 1);

layout(binding = 2) writeonly buffer Lists { Stroke lists[]; };
VIEW_AND_SOURCE(capacity);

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

// One atomic add hands out a span's place (low bits) and its first bin's number (high bits), so both ascend.
const uint place_bits = 7;
const uint round_size = (1u << place_bits) - 1u;

shared uint in_view[group_particles];
shared uint in_view_count;
shared Span spans[round_size];
shared uint span_starts[round_size];
shared uint handed_out;

// The others follow at steps of the group's size.
uint first_own_particle(uint group) { return group * group_particles + gl_LocalInvocationIndex; }

void pack_those_in_view(uint first) {
  if (first >= source.count) return;
  vec2 slope = (0.5 * vec2(view.size) + 1.0) / view.focal;
  vec2 margin = 0.5 * view.streak_length * steepest_escape(view, slope) + 2.0 * view.radius;
  uint found = 0u;
  [[unroll]] for (uint n = 0u; n < own_particles; ++n) {
    uint i = first + n * group_size;
    vec3 position = own_nearest_copy(source, i < source.count ? i : first).position;
    vec3 at = to_view(view, position);
    bvec4 passes = lessThan(vec4(abs(at.xy), 0.5, dot(position, position)),
                            vec4(slope * at.z + margin, at.z, view.sight * view.sight));
    if (all(passes) && i < source.count) found |= 1u << n;
  }
  if (found == 0u) return;
  uint place = atomicAdd(in_view_count, bitCount(found));
  for (; found != 0u; found &= found - 1u) in_view[place++] = first + findLSB(found) * group_size;
}

void add_span(uint particle) {
  Streak streak;
  if (!project(view, nearest_copy(source, particle), streak)) return;
  ivec4 box = box_of(view, streak);
  if (box.z < box.x || box.w < box.y) return;
  ivec2 bins = (box.zw >> bin_bits) - (box.xy >> bin_bits) + 1;
  float pixels = length(streak.along);
  vec2 heading = pixels > 1e-6 ? streak.along / pixels : vec2(0.0, 1.0);
  uint before = atomicAdd(handed_out, (uint(bins.x * bins.y) << place_bits) + 1u);
  spans[before & round_size] = Span(streak.start, heading / streak.radius, 0.5 * pixels / streak.radius,
                                    streak.weight, streak.z, box.x | (box.y << 16), box.z | (box.w << 16));
  span_starts[before & round_size] = before >> place_bits;
}

void list_in_bin(uint number, uint span_count) {
  uint place = 0u;
  [[unroll]] for (uint bit = place_bits; bit > 0u; --bit) {
    uint later = min(place + (1u << (bit - 1u)), span_count - 1u);
    if (span_starts[later] <= number) place = later;
  }
  Span span = spans[place];
  ivec4 box = ivec4(unpack_pixel(span.first_pixel), unpack_pixel(span.last_pixel));
  uint columns = (box.z >> bin_bits.x) - (box.x >> bin_bits.x) + 1;
  uint within_box = number - span_starts[place];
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

void bin_particles(uint group) {
  uint lane = gl_LocalInvocationIndex;
  if (lane == 0u) {
    in_view_count = 0u;
    handed_out = 0u;
  }
  barrier();
  pack_those_in_view(first_own_particle(group));
  barrier();
  uint total = in_view_count;
  for (uint start = 0u; start < total; start += round_size) {
    if (start > 0u) {
      barrier();
      if (lane == 0u) handed_out = 0u;
      barrier();
    }
    if (lane < round_size && start + lane < total) add_span(in_view[start + lane]);
    barrier();
    uint handed = handed_out;
    for (uint number = lane; number < handed >> place_bits; number += group_size)
      list_in_bin(number, handed & round_size);
  }
}
