#version 450
// One direction of a Gaussian blur, from an image of any size.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
layout(binding = 2) uniform Parameters {
  vec2 texel;  // of the half-size image
  vec2 direction;
};

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(result)))) return;
  vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(result));
  vec2 tap = 1.2 * texel * direction;
  vec4 sides = textureLod(source, uv - tap, 0.0) + textureLod(source, uv + tap, 0.0);
  imageStore(result, pixel, 0.375 * textureLod(source, uv, 0.0) + 0.3125 * sides);
}
