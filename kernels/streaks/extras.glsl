// What the push constants have no room for. streak_extras.comp writes it before streaks are scattered
// under a shelter, or drawn as billboards.
layout(binding = 6) restrict readonly buffer Extras {
  vec3 colour;
  vec2 tested_line;  // takes a depth of the tested buffer to 1 / metres
#ifdef SHELTER_GLSL
  Roofs roofs;
#endif
}
extras;
