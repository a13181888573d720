#version 450
// Places a corner of the quad of one particle of one region. As in a good engine, there is no vertex buffer;
// the host leaves out the regions that are out of view; an instance is a batch of indexed quads, which fills
// a GPU's waves and shades each corner once; and a quad hugs its streak, or has no area if that has faded.
#define DRAWS
#include "common/common.glsl"
#include "streaks/shelter.glsl"
#include "streaks/extras.glsl"
#include "streaks/streak.glsl"
#include "particles/regions.glsl"

VIEW_AND_SOURCE(slots);  // those in view, 3 bits each, and from bit 24 their number

const uint batch = 64;
// In pixels. A rasteriser may move a corner by a sixteenth along each axis.
const float margin = 0.125;

// Measured in radii. Interpolating across the quad would carry the snapping of its corners into the picture.
layout(location =
           0) flat out vec4 place;  // its middle in pixels, and how far along it a pixel right and down lead
layout(location = 1) flat out vec3 look;  // half its length, its weight and its z

void main() {
  uint in_view = slots >> 24;
  uint slot = slots >> 3u * (uint(gl_InstanceIndex) % in_view) & 7u;
  uint i = uint(gl_InstanceIndex) / in_view * batch + uint(gl_VertexIndex) / 4u;
  gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
  place = vec4(0.0);
  look = vec3(0.0);
  if (sheltered) roofs = extras.roofs;
  Streak streak;
  if (i >= source.count || !project(view, copy_in_slot(source, i, slot), streak)) return;

  vec2 axis = heading_of(streak);
  vec2 middle = streak.start + 0.5 * streak.along;
  float half_length = 0.5 * length(streak.along);
  vec2 side = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1 & 1) * 2.0 - 1.0;
  vec2 reach = side * (vec2(half_length, 0.0) + streak.radius + margin);
  vec2 corner = middle + axis * reach.x + across(axis) * reach.y;
  float stored = sat((1.0 / streak.z - extras.tested_line.y) / extras.tested_line.x);
  gl_Position = vec4(2.0 * corner / vec2(view.size) - 1.0, stored, 1.0);
  place = vec4(middle, axis / streak.radius);
  look = vec3(half_length / streak.radius, streak.weight / sum_unit, streak.z);
}
