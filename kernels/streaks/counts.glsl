// One buffer holds all this, since a device may bind only four to a shader.
layout(binding = 3) buffer Counts {
  bool spilling;  // in this frame
  bool has_spilled;
  uint counts[];  // a bin's strokes; all 0 between frames
};
