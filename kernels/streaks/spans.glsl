// Visits each bin in the box of each streak. Fast because only a particle's nearest copy is tested; the few
// in view are packed together before they are projected; and a group shares out all its streaks' bins evenly,
// so that a long streak holds nobody up.
// The includer gives own_nearest_copy(): nearest_copy() for one of the invocation's own particles. Past the
// end it is asked for its first again, since another invocation may be writing the last.
const uint own_particles = 4;
const uint group_size = 128;
const uint group_particles = group_size * own_particles;

layout(local_size_x = group_size) in;
FOOTPRINT(group_particles, 1);

// The includer keeps a span for each streak of a round, at the place that add_span() takes.
void add_span(uint particle);
void list_in_bin(uint place, uint within_box);

// One atomic add hands out a span's place (low bits) and its first bin's number (high bits), so both ascend.
const uint place_bits = 7;
const uint most_spans = (1u << place_bits) - 1u;
// A streak's box may hold all the bins of a frame 16384 pixels wide. Past 258 rows of them, the numbers of a
// full round would not fit the high bits.
uint round_size = view.size.y <= 258 * bin_size.y ? most_spans : most_spans / 2u;

shared uint in_view[most_spans];
shared uint in_view_count;
shared uint span_starts[most_spans];
shared uint handed_out;

uint take_place(ivec2 bins) {
  uint before = atomicAdd(handed_out, (uint(bins.x * bins.y) << place_bits) + 1u);
  span_starts[before & most_spans] = before >> place_bits;
  return before & most_spans;
}

uint place_of_bin(uint number, uint span_count) {
  uint place = 0u;
  [[unroll]] for (uint bit = place_bits; bit > 0u; --bit) {
    uint later = min(place + (1u << (bit - 1u)), span_count - 1u);
    if (span_starts[later] <= number) place = later;
  }
  return place;
}

// The others follow at steps of the group's size.
uint first_own_particle(uint group) { return group * group_particles + gl_LocalInvocationIndex; }

// A bit for each.
uint own_in_view(uint first) {
  if (first >= source.count) return 0u;
  vec2 slope = 0.5 * vec2(view.size) + 1.0;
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
  return found;
}

void bin_particles(uint group) {
  uint lane = gl_LocalInvocationIndex;
  if (lane == 0u) in_view_count = 0u;
  barrier();
  uint first = first_own_particle(group);
  uint found = own_in_view(first);
  uint turn = found != 0u ? atomicAdd(in_view_count, bitCount(found)) : 0u;
  for (uint start = 0u;; start += round_size) {
    for (; found != 0u && turn < start + round_size; found &= found - 1u)
      in_view[turn++ - start] = first + findLSB(found) * group_size;
    if (lane == 0u) handed_out = 0u;
    barrier();
    uint left = in_view_count - start;
    if (lane < min(left, round_size)) add_span(in_view[lane]);
    barrier();
    uint handed = handed_out;
    for (uint number = lane; number < handed >> place_bits; number += group_size) {
      uint place = place_of_bin(number, handed & most_spans);
      list_in_bin(place, number - span_starts[place]);
    }
    if (left <= round_size) break;
    barrier();
  }
}
