// What the push constants have no room for. streak_extras.comp writes it at the start of a frame that needs
// it.
layout(binding = 6) restrict readonly buffer Extras {
  vec3 colour;
  vec2 tested_line;  // takes a depth of the tested buffer to 1 / metres
}
extras;
