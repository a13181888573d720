// The interface of both sheet kernels.
layout(binding = 0) uniform sampler2D frame;
layout(binding = 1) uniform sampler2D streaks;  // code / 256 as half floats, which is exact
layout(binding = 2) uniform writeonly image2D target;
layout(push_constant) uniform Push {
  vec3 colour;
  float per_height;
  ivec2 size;
  float scrolls[3];  // each layer's scale * speed * time, less its whole textures
  int strip;         // the columns of a strip, which are at least a third of the frame
};

const float streak_scale = 256.0 / 255.0;
const vec3 scales = vec3(1.0, 2.0, 4.0);
const vec3 weights = vec3(0.5, 0.35, 0.2);
const float lean = 0.15;
