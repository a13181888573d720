#version 450
// Many samples from a small texture.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1) uniform writeonly image2D result;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(result)))) return;
  vec2 uv = vec2(pixel) / 64.0;
  vec4 sum = vec4(0.0);
  for (int n = 0; n < 32; ++n) sum += textureLod(source, uv + float(n) * vec2(0.03, 0.07), 0.0);
  imageStore(result, pixel, sum / 32.0);
}
