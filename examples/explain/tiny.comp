#version 450
// One group, which makes a small texture.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 1) uniform writeonly image2D result;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(result)))) return;
  imageStore(result, pixel, vec4(vec2(pixel) / 16.0, 0.5, 1.0));
}
