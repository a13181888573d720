#version 450
// A long chain of arithmetic.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform writeonly image2D result;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(result)))) return;
  vec4 x = texelFetch(source, pixel, 0);
  for (int n = 0; n < 128; ++n) x = 2.5 * x * (1.0 - x);
  imageStore(result, pixel, x);
}
