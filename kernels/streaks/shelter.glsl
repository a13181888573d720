// Keeps particles out from under roofs. Include it before streak.glsl.
#define SHELTER_GLSL

// The host sets it only for a frame that has a shelter, so the others do not read it.
layout(constant_id = 114) const bool sheltered = false;
layout(binding = 7) uniform sampler2D shelter;

// The includer sets these, if `sheltered`.
struct Roofs {
  vec2 texels_a_metre;  // along x and z
  vec2 camera_texel;
  vec2 height_line;  // takes a stored value to metres above the camera
  vec2 size;
} roofs;

// 0 under a roof, and 1 in the open.
float share_in_the_open(vec3 position) {
  vec2 at = position.xz * roofs.texels_a_metre + roofs.camera_texel;
  vec2 from_edge = min(at, roofs.size - at);
  float inside = sat(min(from_edge.x, from_edge.y));
  // Vulkan promises no filter for these formats. A gather at the corner between four texels cannot miss them.
  vec2 first = floor(at - 0.5);
  vec2 t = at - 0.5 - first;
  vec4 four = textureGather(shelter, (first + 1.0) / roofs.size);
  float stored = blend(blend(four.w, four.z, t.x), blend(four.x, four.y, t.x), t.y);
  float roof = stored * roofs.height_line.x + roofs.height_line.y;
  return blend(1.0, sat((position.y - roof) * 4.0), inside);
}
