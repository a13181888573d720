// One buffer holds all this, since a device may bind only four to a shader.
layout(binding = 3) buffer Counts {
  bool spilling;  // lists of strokes, in this frame
  bool has_spilled;
  uint counts[];  // of the bins' lists; all 0 between frames
};
