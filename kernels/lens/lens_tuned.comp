#version 450
// Fast because a tile hashes its few cells once, while its pixels are on their way from memory, and keeps
// only the drops that touch it. Only pixels inside a drop take samples.
// On an H100 less arithmetic and half floats gain nothing, and batching the samples costs registers and time.
#include "common/common.glsl"

#define WIDE_PATCHES
const ivec2 patches = ivec2(1, 4);
const ivec2 runs = ivec2(2, 2);
#include "common/inset.glsl"
#include "common/tile.glsl"
#include "lens/lens.glsl"

// A tile lies within 2 x 2 cells of any layer, as in every frame from 720p up.
SHORT_PATH(large_cells);
IN_PLACE(in_place);
uvec2 block_bits() { return large_cells ? uvec2(1u) : span_bits; }

// A drop, measured in the quarter's texels.
struct Lens {
  vec2 centre;
  float square_radius;
  float per_half_radius;
  float steepness;  // of the edge, for each radius
  float per_edge;
  float strength;
  float pull;  // how many times its way to the centre a fully masked sample goes
};

const uint most_listed = 32;
shared Lens lenses[most_listed];
shared uint touching;  // a bit for each of `lenses`, in the order of painting

Lens lens_of(Drop drop, float cell_pixels) {
  float radius = (drop.size + drop.edge) * cell_pixels;
  float steepness = (drop.size + drop.edge) / (2.0 * drop.edge);
  return Lens(0.25 * (drop.centre * cell_pixels), 0.0625 * radius * radius, 8.0 / radius, steepness,
              steepness * 4.0 / radius, sat(drop.size / (1.5 * drop.edge)), reach * float(size.y) / radius);
}

// Candidates run through a block of cells for each layer.
void find_lens(uint candidate, ivec2 corner) {
  uint row = candidate >> block_bits().x;
  int layer = 2 - int(row >> block_bits().y);
  vec2 low = vec2(corner) + 0.5;
  uvec2 in_block = uvec2(candidate, row) & ((uvec2(1u) << block_bits()) - 1u);
  Drop drop = drop_in(ivec2(low * cells_of(layer) / float(size.y)) + ivec2(in_block), layer);
  float cell_pixels = float(size.y) / cells_of(layer);
  vec2 centre = drop.centre * cell_pixels;
  float radius = (drop.size + drop.edge) * cell_pixels;
  vec2 to_tile = centre - clamp(centre, low, low + (vec2(tile_size) - 1.0));
  if (drop.size == 0.0 || dot(to_tile, to_tile) >= radius * radius) return;
  lenses[candidate] = lens_of(drop, cell_pixels);
  atomicOr(touching, 1u << candidate);
}

vec3 through(Lens lens, vec3 under, vec2 at, vec2 from_centre, float distance) {
  float t = sat(lens.steepness - distance * lens.per_edge);
  float mask = t * t * (3.0 * lens.strength - 2.0 * lens.strength * t);
  vec2 q = at - from_centre * (mask * lens.pull);
  vec3 near = sample_within(quarter, q, (size + 3) >> 2);
  vec3 far = sample_within(sixteenth, 0.25 * q, (size + 15) >> 4);
  float rim = sat(distance * lens.per_half_radius - 0.5);
  float cover = opacity * mask;
  // The far copy's share of 0.6 is folded into the shade.
  float gain = cover * (0.6 * 1.08 + rim * rim * (0.6 * 0.56 * rim - 0.6 * 0.84) * mask);
  return (under - under * cover) + (far + near * (0.4 / 0.6)) * gain;
}

// One test dismisses a pair of pixels.
void paint(Lens lens, vec2 first) {
  const int pairs = own_pixels / 2;
  [[unroll]] for (int pair = 0; pair < pairs; ++pair) {
    mat2 at = mat2(first + 0.25 * vec2(step_to(pair)), first + 0.25 * vec2(step_to(pair + pairs)));
    mat2 d = at - mat2(lens.centre, lens.centre);
    vec2 squares = vec2(dot(d[0], d[0]), dot(d[1], d[1]));
    if (min(squares.x, squares.y) >= lens.square_radius) continue;
    [[unroll]] for (int i = 0; i < 2; ++i) {
      int n = pair + i * pairs;
      if (squares[i] < lens.square_radius)
        texels[n].rgb = through(lens, texels[n].rgb, at[i], d[i], sqrt(squares[i]));
    }
  }
}

vec3 behind(Lens lens, vec3 under, vec2 at) {
  vec2 d = at - lens.centre;
  return dot(d, d) < lens.square_radius ? through(lens, under, at, d, length(d)) : under;
}

// Through the tile's drops, or else through those of the pixel's own cells.
void paint_alone(ivec2 pixel, bool listed) {
  vec4 texel = texelFetch(frame, pixel, 0);
  vec2 p = vec2(pixel) + 0.5;
  if (listed) {
    for (uint left = touching; left != 0u; left &= left - 1u)
      texel.rgb = behind(lenses[findLSB(left)], texel.rgb, 0.25 * p);
  } else {
    [[dont_unroll]] for (int layer = 2; layer >= 0; --layer) {
      Drop drop = drop_in(ivec2(p * cells_of(layer) / float(size.y)), layer);
      if (drop.size > 0.0)
        texel.rgb = behind(lens_of(drop, float(size.y) / cells_of(layer)), texel.rgb, 0.25 * p);
    }
  }
  imageStore(target, pixel, encoded(storable(texel.rgb, texel.a)));
}

void list_drops(uint candidates, ivec2 corner) {
  uint lane = gl_LocalInvocationIndex;
  if (lane == 0u) touching = 0u;
  barrier();
  if (lane < candidates) find_lens(lane, corner);
  barrier();
}

void main() {
  ivec2 corner = tile_in_bands(backwards, tile_size) * tile_size;
  ivec2 first = corner + first_in_tile();
  uint candidates = 3u << (block_bits().x + block_bits().y);
  // In a low frame a tile spans dozens of cells, and listing their drops costs more than it saves.
  bool listed = candidates <= most_listed;
  if (few_registers || !listed) {
    if (listed) list_drops(candidates, corner);
    if (in_place && listed && touching == 0u) return;
    EACH_PIXEL_IN_TURN(n, first) paint_alone(first + step_to(n), listed);
    return;
  }
  if (!in_place) fetch_texels(frame, first, size);

  vec2 at = 0.25 * vec2(first) + 0.125;
  list_drops(candidates, corner);
  if (in_place) {
    if (touching == 0u) return;
    fetch_texels(frame, first, size);
  }
  for (uint left = touching; left != 0u; left &= left - 1u) paint(lenses[findLSB(left)], at);
  make_texels_storable();
  // Not `first`: keeping that as well takes 48 registers in place of 40 on an H100.
  store_texels(target, ivec2(4.0 * at), size);
}
