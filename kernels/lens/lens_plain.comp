#version 450
#include "common/common.glsl"
#include "common/target.glsl"
#include "lens/lens.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// It reads no pixel of the frame but its own.
IN_PLACE(in_place);

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!within(pixel, size)) return;
  vec2 p = vec2(pixel) + 0.5;
  float height = float(size.y);
  vec4 own = texelFetch(frame, pixel, 0);
  vec3 result = own.rgb;
  for (int layer = 2; layer >= 0; --layer) {
    vec2 g = p * cells_of(layer) / height;
    Drop drop = drop_in(ivec2(g), layer);
    float e = drop.edge;
    vec2 d = (g - drop.centre) / (drop.size + e);
    float rho = length(d);
    float mask = smoothed((1.0 - rho) * (drop.size + e) / (2.0 * e)) * sat(drop.size / (1.5 * e));
    if (mask == 0.0) continue;
    vec2 q = p - d * mask * reach * height;
    vec3 colour =
        blend(textureLod(quarter, q / 4.0, 0.0).rgb, textureLod(sixteenth, q / 16.0, 0.0).rgb, 0.6) *
        blend(1.08, 0.8, smoothed(2.0 * rho - 0.5) * mask);
    result = blend(result, colour, opacity * mask);
  }
  imageStore(target, pixel, encoded(storable(result, own.a)));
}
