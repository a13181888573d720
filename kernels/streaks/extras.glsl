// What the push constants have no room for. streak_extras.comp writes it at the start of a frame that needs
// it.
layout(binding = 6) restrict readonly buffer Extras {
  vec3 colour;
  vec2 tested_line;     // takes a depth of the tested buffer to 1 / metres
  vec2 texels_a_metre;  // of the shelter, along x and z
  vec2 camera_texel;
  vec2 height_line;  // takes its stored value to metres above the camera
}
extras;
