#version 450
#include "common/common.glsl"
#include "common/target.glsl"
#include "sheets/sheets.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!within(pixel, size)) return;
  vec2 p = (vec2(pixel) + 0.5) * per_height;
  float density = 0.0;
  for (int layer = 0; layer < 3; ++layer) {
    vec2 u = scales[layer] * vec2(p.x - lean * p.y, p.y) - vec2(0.0, scrolls[layer]);
    density += weights[layer] * textureLod(streaks, u, 0.0).r * streak_scale;
  }
  imageStore(target, pixel, encoded(veiled(texelFetch(frame, pixel, 0), colour, density)));
}
